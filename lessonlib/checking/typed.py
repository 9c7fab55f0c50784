"""Find the answer in what a learner typed into a box, where no `check` call points it out."""

import ast
import linecache
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout, suppress
from copy import deepcopy
from io import StringIO
from textwrap import dedent
from traceback import extract_tb
from types import FunctionType
from typing import Any, NamedTuple

from lessonlib.checking import crashes
from lessonlib.checking.exercise import Exercise, Function, Number
from lessonlib.checking.judge_function import listing
from lessonlib.checking.judge_value import PLAIN_NUMBER
from lessonlib.checking.verdicts import Verdict

FILE = "your answer"  # not in angle brackets, for which a traceback would not show the line
MOST_PRINTED = 5000  # characters
STOPPED = "It ran for too long, and was stopped. Look for a loop whose condition never changes."


class Typed(NamedTuple):
    """There is a `verdict` only if the text gave no answer to judge."""

    answer: Any = ...
    verdict: Verdict | None = None


class Printed(StringIO):
    """What was printed `during` some calls. It is cut short, since a loop may print without end."""

    def write(self, text: str) -> int:
        if (room := MOST_PRINTED - self.tell()) > 0:
            super().write(text if len(text) < room else f"{text[:room]}\n… and more\n")
        return len(text)

    def during(self, run: Callable[[], Any]) -> Any:
        with redirect_stdout(self), redirect_stderr(self):
            return run()


def run(exercise: Exercise, text: str, namespace: dict[str, Any], printed: Printed) -> Typed:
    """Run the text as a notebook would run a cell."""
    text = dedent(text)  # a stray space before a number is no fault
    linecache.cache[FILE] = len(text), None, text.splitlines(keepends=True), FILE
    try:
        answer = printed.during(lambda: _answer(exercise, text, namespace))
        if isinstance(exercise, Function) and callable(answer) and "print" in text:
            _show_one_call(exercise, answer, printed)
    except (Exception, SystemExit, KeyboardInterrupt) as error:
        return Typed(verdict=_crash(exercise, error))
    if answer is None:
        wanted = "your function" if isinstance(exercise, Function) else "your answer"
        return Typed(verdict=Verdict("unattempted", None, f"End with {wanted}, on its own line."))
    return Typed(answer)


def _answer(exercise: Exercise, text: str, namespace: dict[str, Any]) -> Any:
    statements = ast.parse(text, FILE).body
    if not statements:
        return ...
    if not isinstance(exercise, Function):
        last = _execute(statements, namespace)
        return namespace.get("answer") if last is None else last
    if _is_bare_formula(statements, exercise.parameters):
        return _answer(exercise, _as_function(statements[0], exercise), namespace)
    given = dict(namespace)
    last = _execute(statements, namespace)
    if callable(last) and isinstance(statements[-1], ast.Expr):
        return last
    own = [v for n, v in namespace.items() if isinstance(v, FunctionType) and v is not given.get(n)]
    # The box starts with a function called `my_…`, and helpers may come before or after it.
    named = [function for function in own if function.__name__.startswith("my_")]
    return (named or own or [last])[-1]


def _execute(statements: list[ast.stmt], namespace: dict[str, Any]) -> Any:
    """Returns the value of the last statement, if that is an expression or sets one name."""
    *earlier, last = statements
    if isinstance(last, ast.Expr):
        exec(compile(ast.Module(earlier, []), FILE, "exec"), namespace)
        return eval(compile(ast.Expression(last.value), FILE, "eval"), namespace)
    exec(compile(ast.Module(statements, []), FILE, "exec"), namespace)
    match last:
        case ast.Assign(targets=[ast.Name(id=name)]) | ast.AugAssign(target=ast.Name(id=name)):
            return namespace[name]
    return None


def _is_bare_formula(statements: list[ast.stmt], parameters: list[str]) -> bool:
    """Such as `2 * x`, with the `lambda x:` that stood before it typed over."""
    match statements:
        case [ast.Expr(value=formula)] if not isinstance(formula, ast.Lambda):
            return any(isinstance(n, ast.Name) and n.id in parameters for n in ast.walk(formula))
    return False


def _as_function(formula: ast.stmt, exercise: Function) -> str:
    return f"lambda {', '.join(exercise.parameters)}: ({ast.unparse(formula)})"


def _show_one_call(exercise: Function, function: Callable[..., Any], printed: Printed) -> None:
    """The checker calls a function in silence, dozens of times. One call's output is enough."""
    arguments, said = deepcopy(exercise.probes[0]), Printed()
    try:
        with suppress(Exception, SystemExit):  # the checker will meet it too, and explain it
            said.during(lambda: function(*arguments))
    finally:
        if said.getvalue():
            called = dedent(listing(exercise, exercise.probes[0]))
            printed.write(f"Called with\n{called}\nit printed\n{said.getvalue()}")


def _crash(exercise: Exercise, error: BaseException) -> Verdict:
    lines = [(f.lineno, f.line) for f in extract_tb(error.__traceback__) if f.filename == FILE]
    if isinstance(error, SyntaxError):
        lines.append((error.lineno, (error.text or "").strip()))
        error = type(error)(error.msg)  # without the file's name
    place = "    line {}: {}\n".format(*lines[-1]) if lines else ""
    if isinstance(error, KeyboardInterrupt):
        return Verdict("error", "interrupted", f"{place}\n{STOPPED}".lstrip("\n"))
    if isinstance(error, SyntaxError) and isinstance(exercise, Number):  # such as $451 or 49%
        said = crashes.summary(error).partition(";")[0]  # for 85,012 it goes on to offer octal
        return Verdict("error", None, f"{place}    {said}\n\n{PLAIN_NUMBER}")
    guess = crashes.likely_cause(error)
    cause = f"\n\n{guess.message}" if guess else ""
    return Verdict("error", guess and guess.mistake, f"{place}    {crashes.summary(error)}{cause}")
