"""Make answers from an exercise's solution, each by one small edit."""

import ast
from copy import deepcopy
from typing import NamedTuple

import numpy as np

OPERATORS = [ast.Add, ast.Sub, ast.Mult, ast.Div, ast.Pow, ast.MatMult, ast.FloorDiv]
REDUCTIONS = ["sum", "mean", "max", "min", "median", "std", "var", "prod", "cumsum"]
ELEMENTWISE = ["sqrt", "abs", "exp", "log", "log10", "square", "sign", "round"]
AXES = ["{}.T", "{}[:, None]", "{}[1:]", "{}[:-1]", "{}[::-1]", "{}[0]", "{}[-1]"]
NOTEBOOK = {"np": np, "n": 5}  # as a lesson leaves them


class Mutant(NamedTuple):
    kind: str
    code: str

    def function(self):
        names = dict(NOTEBOOK)
        exec(self.code, names)
        return list(names.values())[-1]


def _edits(node, parameters):
    """Each kind of edit, with the code that could stand in this expression's place."""
    text = ast.unparse(node)
    if isinstance(node, ast.BinOp):
        left, right = node.left, node.right
        for operator in OPERATORS:
            yield "operator", ast.BinOp(left, operator(), right)
        yield from (("operator", n) for n in (left, right, ast.BinOp(right, node.op, left)))
        if isinstance(left, ast.BinOp):
            yield "bracket", ast.BinOp(left.left, left.op, ast.BinOp(left.right, node.op, right))
        if isinstance(right, ast.BinOp):
            yield "bracket", ast.BinOp(ast.BinOp(left, node.op, right.left), right.op, right.right)
        if isinstance(left, ast.Call) and len(left.args) == 1:
            yield "bracket", ast.Call(left.func, [ast.BinOp(left.args[0], node.op, right)], [])
        yield from (("reduction", f"np.{name}({text})") for name in ("sum", "mean", "abs"))
    elif isinstance(node, ast.UnaryOp):
        yield "operator", node.operand
    elif isinstance(node, ast.Constant):
        value = node.value
        yield from (("constant", repr(v)) for v in (value + 1, value - 1, 2 * value, value / 2))
    elif isinstance(node, ast.Call):
        name, inside = ast.unparse(node.func).removeprefix("np."), node.args[0]
        for family in (family for family in (REDUCTIONS, ELEMENTWISE) if name in family):
            yield from (("reduction", f"np.{other}({ast.unparse(inside)})") for other in family)
            yield "reduction", inside
        if name in REDUCTIONS and not node.keywords:
            yield from (("axis", f"{text[:-1]}, axis={axis})") for axis in (0, 1))
        if name == "len":
            yield from (("constant", size) for size in (f"{text} - 1", f"{text} + 1", "5", "n"))
        if isinstance(inside, ast.BinOp) and len(node.args) == 1:
            called = ast.Call(node.func, [inside.left], [])
            yield "bracket", ast.BinOp(called, inside.op, inside.right)
    elif isinstance(node, ast.Attribute) and node.attr == "T":
        yield "axis", node.value
    elif isinstance(node, ast.Name) and node.id in parameters:
        yield from (("name", other) for other in parameters)
        yield from (("constant", f"{factor} * {text}") for factor in (2, 0.5, -1))
        yield from (("axis", axis.format(text)) for axis in parameters[node.id] and AXES)


class _Replace(ast.NodeTransformer):
    def __init__(self, old, new):
        self.old, self.new = old, ast.parse(new, mode="eval").body if type(new) is str else new

    def visit(self, node):
        return self.new if node is self.old else self.generic_visit(node)


def mutants(exercise):
    """Some are still right, as `a + b` is for `b + a`."""
    tree = ast.parse(exercise.code)
    shapes = [np.shape(value) for value in exercise.probes[0]]
    parameters, found = dict(zip(exercise.parameters, shapes, strict=True)), {}
    for place, node in enumerate(ast.walk(tree)):
        for kind, new in _edits(node, parameters):
            copy = deepcopy(tree)
            edited = _Replace(list(ast.walk(copy))[place], new).visit(copy)
            found.setdefault(ast.unparse(edited), kind)
    found.pop(ast.unparse(tree), None)
    return [Mutant(kind, code) for code, kind in found.items()]
