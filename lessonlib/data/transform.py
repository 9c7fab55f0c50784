"""A transform of the target, such as its logarithm, and the way back to its own units."""

import ast
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lessonlib.data.formula import Formula
from lessonlib.maths import Array


class _Step(NamedTuple):
    forward: Callable[[Array], Array]
    back: Callable[[Array], Array]


def _power(exponent: float) -> _Step:
    """An interval can reach below zero, where no power of a positive target lies."""
    return _Step(lambda y: y**exponent, lambda z: np.maximum(z, 0) ** (1 / exponent))


def _linear(slope: float, shift: float) -> _Step:
    return _Step(lambda y: slope * y + shift, lambda z: (z - shift) / slope)


_LOGS = {
    "log": _Step(np.log, np.exp),
    "log10": _Step(np.log10, lambda z: 10**z),
    "log2": _Step(np.log2, np.exp2),
}
_NAMED = {**_LOGS, "log1p": _Step(np.log1p, np.expm1), "sqrt": _power(0.5), "I": _linear(1, 0)}


@dataclass(frozen=True, eq=False)
class Transform:
    """`target` is the name of the column before it is transformed."""

    target: str
    steps: tuple[_Step, ...]

    @property
    def is_logarithm(self) -> bool:
        """If so, equal steps in the fit are equal percentages of the target."""
        return len(self.steps) == 1 and self.steps[0] in _LOGS.values()

    def forward(self, y: Array) -> Array:
        with np.errstate(all="ignore"):
            for step in self.steps:
                y = step.forward(y)
        return y

    def back(self, z: Array) -> Array:
        with np.errstate(all="ignore"):
            for step in reversed(self.steps):
                z = step.back(z)
        return z

    def log_jacobian(self, y: Array) -> float:
        """What a log likelihood gains when it is restated in the target's own units.

        Each slope is taken over the width to which y is rounded, as a root's is infinite at 0.
        """
        half = np.maximum(np.diff(np.unique(y)).min() / 2, 1e-7 * np.abs(y))
        low, high = np.maximum(y - half, y.min()), y + half
        return float(np.log(np.abs(self.forward(high) - self.forward(low)) / (high - low)).sum())


def read_transform(formula: Formula) -> Transform | None:
    if formula.has_plain_target:
        return None
    try:
        return Transform(str(formula.target), _steps(ast.parse(formula.response, mode="eval").body))
    except ValueError, SyntaxError:
        raise ValueError(
            f"A forecast of {formula.with_names(formula.response)} could not be turned back into "
            "the target's own units. Use log(y), log(y + 1), sqrt(y), I(1 / y) or I(y**2), or "
            "make the new target a column of the table."
        ) from None


def _steps(node: ast.expr) -> tuple[_Step, ...]:
    """From the column outwards."""
    match node:
        case ast.Name():
            return ()
        case ast.UnaryOp(ast.USub(), inner):
            return (*_steps(inner), _linear(-1, 0))
        case ast.Call(function, [inner], []):
            if step := _NAMED.get(ast.unparse(function).removeprefix("np.")):
                return (*_steps(inner), step)
        case ast.BinOp(ast.Constant(int(number) | float(number)), operator, inner) if number:
            if isinstance(operator, ast.Div):
                return (*_steps(inner), _power(-1), _linear(number, 0))
            if isinstance(operator, ast.Sub):
                return (*_steps(inner), _linear(-1, number))
            if isinstance(operator, ast.Add | ast.Mult):
                return (*_steps(inner), _arithmetic(operator, number))
        case ast.BinOp(inner, operator, right) if number := float(ast.literal_eval(right)):
            return (*_steps(inner), _arithmetic(operator, number))
    raise ValueError


def _arithmetic(operator: ast.operator, number: float) -> _Step:
    match operator:
        case ast.Add():
            return _linear(1, number)
        case ast.Sub():
            return _linear(1, -number)
        case ast.Mult():
            return _linear(number, 0)
        case ast.Div():
            return _linear(1 / number, 0)
        case ast.Pow():
            return _power(number)
    raise ValueError
