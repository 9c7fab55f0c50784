"""Which of a notebook's names a cell uses and sets, found without running it."""

import builtins
from dis import get_instructions

from lessonlib.checking.experiments import globals_read


def names_needed_and_bound(source):
    code, needed, bound = compile(source, "cell", "exec"), set(), set()
    for step in get_instructions(code):
        if step.opname == "STORE_NAME":
            bound.add(step.argval)
        elif step.opname == "LOAD_NAME" and step.argval not in bound:
            needed.add(step.argval)
    return (needed | (globals_read(code) - bound)) - set(dir(builtins)), bound
