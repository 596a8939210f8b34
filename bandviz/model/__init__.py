"""Truths, designs and noise, and the samples that come from them or from a user."""

# Importing these adds them to the menu of truths.
from bandviz.model.drawn import Drawn
from bandviz.model.formula.truth import Formula

__all__ = ["Drawn", "Formula"]
