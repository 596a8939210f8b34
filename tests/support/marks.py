import pytest


def sampled(cases, *usual):
    """The `cases` as parameters, of which `make test` runs only the `usual` ones."""
    assert set(usual) <= set(cases)
    slow = pytest.mark.thorough
    return [case if case in usual else pytest.param(case, marks=slow) for case in cases]
