"""A typed formula as the truth."""

import numpy as np

from bandviz.arrays import Array
from bandviz.errors import InputError
from bandviz.model.formula.breaks import find_breaks, roughness
from bandviz.model.formula.parser import MAX_LENGTH, parse
from bandviz.model.formula.tokens import tokenise
from bandviz.model.formula.tree import Variables
from bandviz.model.own_truth import MAX_HEIGHT, OwnCurve
from bandviz.model.parameters import PARAMETER_A, PARAMETER_B
from bandviz.model.truths import TRUTHS, Truth
from bandviz.settings.configurable import by_name
from bandviz.settings.kinds import Text


class Formula(OwnCurve):
    name = "formula"
    label = "Your formula"

    formula: str = Text(
        "Formula f(x)",
        "The truth for x from 0 to 1. It may use the parameters a and b.",
        f"a formula in x of at most {MAX_LENGTH} characters, such as a*sin(2*pi*x)",
        parse,
        MAX_LENGTH,
        implies={"truth": "formula"},
    ).default("a*exp(-((x-0.5)/b)^2)")
    a: float = PARAMETER_A
    b: float = PARAMETER_B

    def keys(self) -> set[str]:
        return super().keys() - ({"a", "b"} - {token.word for token in tokenise(self.formula)})

    def truth(self) -> Truth:
        breaks = find_breaks(self._branches)
        self._finite(breaks)
        found = roughness(self._values, breaks)
        if len(found.poles):
            raise InputError(f"The formula grows without bound near x = {found.poles[0]:.6g}.")
        return Truth(self._checked, tuple(found.points.tolist()), found.holder)

    def _variables(self, x: Array | float) -> Variables:
        return {"x": x, "a": self.a, "b": self.b}

    def _values(self, x: Array) -> Array:
        return parse(self.formula).values(self._variables(x))

    def _branches(self, x: Array) -> list[Array]:
        labels: list[Array] = []
        parse(self.formula).values(self._variables(x), labels)
        return labels

    def _finite(self, x: Array) -> Array:
        values = self._values(x)
        if not (finite := np.isfinite(values)).all():
            place = float(x[~finite][0])
            culprit = parse(self.formula).culprit(self._variables(place))
            raise InputError(
                f"The formula has no finite value at x = {place:.6g}, because of {culprit}. "
                "To give it one, use if(condition, value, otherwise)."
            )
        return values

    def _checked(self, x: Array) -> Array:
        values = self._finite(x)
        if (heights := np.abs(values)).max(initial=0) > MAX_HEIGHT:
            top = heights.argmax()
            raise InputError(
                f"The formula reaches {values.flat[top]:.3g} at x = {x.flat[top]:.6g}; "
                f"it must stay within ±{MAX_HEIGHT:,.0f}."
            )
        return values


TRUTHS.update(by_name(Formula))
