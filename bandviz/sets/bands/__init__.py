"""Confidence bands: the classical ones, and the entries of catalogs."""

from bandviz.sets.bands.besov import Besov
from bandviz.sets.bands.bonferroni import Bonferroni
from bandviz.sets.bands.cosine import Cosine
from bandviz.sets.bands.lipschitz.band import Lipschitz
from bandviz.sets.bands.pretest import Pretest
from bandviz.sets.bands.shapes.bands import Convex, Extremes, Monotone
from bandviz.sets.bands.tube import Tube
from bandviz.sets.base import SetType

BANDS: tuple[SetType, ...] = (
    Bonferroni(),
    Tube(),
    Pretest(),
    Lipschitz(),
    Extremes(),
    Monotone(),
    Convex(),
    Besov(),
    Cosine(),
)
