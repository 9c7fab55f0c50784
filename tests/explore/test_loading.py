"""Explorers and data sets load on first use, and nobody can tell."""

from importlib.util import find_spec

import pytest
from numpy.testing import assert_array_equal

import lessonlib as ll
from lessonlib.explore.inputs import Points


@pytest.mark.parametrize("package", [ll.explore, ll.data])
def test_every_public_name_is_listed_and_found(package):
    assert dir(package) == sorted(package.__all__)
    for name in package.__all__:
        assert getattr(package, name).__name__ == name
        assert find_spec(f"{package.__name__}.{name}") is None  # such a module would hide it
    with pytest.raises(AttributeError, match="has no attribute 'absent'"):
        _ = package.absent


def test_the_houses_are_the_same_with_and_without_pandas():
    plain, read = Points.houses(), Points.read(*ll.data.houses())
    assert_array_equal([plain.x, plain.y], [read.x, read.y])
    assert (plain.x_name, plain.y_name) == (read.x_name, read.y_name)
