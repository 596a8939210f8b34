"""Every set type. Menus, the counter, the CLI and the common tests read this list."""

from bandviz.sets.balls import BALLS
from bandviz.sets.bands import BANDS
from bandviz.sets.base import SetType
from bandviz.sets.credible import Pointwise, Posterior
from bandviz.sets.sniekers import Sniekers, SniekersDesign

SETS: dict[str, SetType] = {
    set_type.name: set_type
    for set_type in (Sniekers(), SniekersDesign(), Posterior(), Pointwise(), *BALLS, *BANDS)
}
