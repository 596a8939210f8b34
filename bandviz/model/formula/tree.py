"""A parsed formula, and its values."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from bandviz.arrays import Array
from bandviz.model.formula.operations import CONSTANTS, FUNCTIONS, Operation
from bandviz.model.formula.tokens import Token, number_in

Variables = Mapping[str, Array | float]


@dataclass(frozen=True, eq=False)
class Node:
    """An operation on other nodes; without one, a number, a constant or a variable."""

    token: Token
    operation: Operation | None = None
    arguments: tuple["Node", ...] = ()

    def values(self, variables: Variables, branches: list[Array] | None = None) -> Array:
        """One value for each x. `branches` collects the operations' labels that depend on x."""
        with np.errstate(all="ignore"):
            return np.full(np.shape(variables["x"]), self._evaluate(variables, branches))

    def culprit(self, variables: Variables) -> Token:
        """The step that first fails to give a finite number, at a single x where this node does."""
        suspects = self.arguments
        if self.operation is FUNCTIONS["if"]:
            test, if_true, if_false = suspects
            suspects = test, if_true if test.values(variables) else if_false
        failing = (node for node in suspects if not np.isfinite(node.values(variables)))
        return inner.culprit(variables) if (inner := next(failing, None)) else self.token

    def _evaluate(self, variables: Variables, branches: list[Array] | None) -> Array:
        if not self.operation:
            word = self.token.word
            known = {**CONSTANTS, **variables}
            return np.asarray(number_in(self.token) if word == "number" else known[word], float)
        arguments = [node._evaluate(variables, branches) for node in self.arguments]
        if branches is not None and self.operation.branch:
            label = self.operation.branch(*arguments)
            if np.ndim(label):
                # An undefined stretch is one branch, though nan differs from itself.
                branches.append(np.where(np.isnan(label), 0.5, label))
        return np.asarray(self.operation.apply(*arguments), float)
