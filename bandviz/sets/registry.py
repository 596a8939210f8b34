"""Every method. Menus, the counter, the commands and the common tests read this list."""

from bandviz.sets.balls.baraud import BaraudBall
from bandviz.sets.balls.chi2 import Chi2Ball
from bandviz.sets.balls.cosine_ball import PivotBall
from bandviz.sets.balls.wavelet_ball import WaveletBall
from bandviz.sets.bands.besov import Besov
from bandviz.sets.bands.bonferroni import Bonferroni
from bandviz.sets.bands.cosine import Cosine
from bandviz.sets.bands.lipschitz.band import Lipschitz
from bandviz.sets.bands.pretest import Pretest
from bandviz.sets.bands.shapes.bands import Convex, Extremes, Monotone
from bandviz.sets.bands.tube import Tube
from bandviz.sets.credible import Pointwise, PosteriorBand
from bandviz.sets.familiar.bootstrap import WildBootstrap
from bandviz.sets.familiar.gam import Gam
from bandviz.sets.familiar.gp import GaussianProcess
from bandviz.sets.familiar.loess import Loess
from bandviz.sets.local import Local
from bandviz.sets.sniekers import Sniekers, SniekersDesign
from bandviz.settings.configurable import by_name

SETS = by_name(
    *(Sniekers, SniekersDesign, PosteriorBand, Pointwise, Local),
    *(GaussianProcess, Loess, Gam, WildBootstrap),
    *(PivotBall, WaveletBall, BaraudBall, Chi2Ball),
    *(Bonferroni, Tube, Pretest),
    *(Lipschitz, Extremes, Monotone, Convex, Besov, Cosine),
)
