import pytest


def sampled(cases, *usual):
    """The `cases` as parameters, of which `make test` runs only the `usual` ones."""
    assert set(usual) <= set(cases)
    marks = {True: (), False: pytest.mark.thorough}
    return [pytest.param(case, marks=marks[case in usual]) for case in cases]
