"""Carry a lesson's variables to the browser, as code that needs only numpy. Runs in a kernel."""

import inspect
import json
from collections.abc import Iterable
from numbers import Real
from types import FunctionType
from typing import Any

import numpy as np

from lessonlib.checking.experiments import globals_read
from lessonlib.checking.web import ALWAYS_DEFINED


def print_definitions(namespace: dict[str, Any], names: list[str]) -> None:
    print(json.dumps(definitions(namespace, names)))


def definitions(namespace: dict[str, Any], names: Iterable[str]) -> dict[str, str]:
    """The code for each of these names that has a value, and can have it in the browser."""
    found: dict[str, str] = {}
    for name in names:
        if name in namespace:
            found |= _with_needs(name, namespace, seen=frozenset()) or {}
    return found


def _with_needs(
    name: str, namespace: dict[str, Any], seen: frozenset[str]
) -> dict[str, str] | None:
    value = namespace[name]
    if name in ALWAYS_DEFINED or name in seen:
        return {}
    if isinstance(value, FunctionType) and value.__globals__ is namespace:
        found: dict[str, str] = {}
        for needed in sorted(globals_read(value.__code__) & namespace.keys()):
            if (code := _with_needs(needed, namespace, seen | {name})) is None:
                return None
            found |= code
        return found | {name: inspect.getsource(value)}
    if isinstance(value, Real) or hasattr(value, "__array__"):
        array = np.asarray(value)
        if array.dtype.kind in "bif" and np.isfinite(array).all() and not hasattr(value, "columns"):
            literal = repr(array.tolist())
            return {name: f"{name} = np.array({literal})" if array.ndim else f"{name} = {literal}"}
    return None
