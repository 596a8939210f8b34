"""Every method. Menus, the counter, the commands and the common tests read this list."""

from bandviz.sets.assuming.besov import Besov
from bandviz.sets.assuming.cosine import Cosine
from bandviz.sets.assuming.lipschitz import Lipschitz
from bandviz.sets.assuming.shapes import Convex, Extremes, Monotone
from bandviz.sets.balls.baraud import BaraudBall, Chi2Ball
from bandviz.sets.balls.cosine_ball import PivotBall
from bandviz.sets.balls.wavelet_ball import WaveletBall
from bandviz.sets.classical.bonferroni import Bonferroni
from bandviz.sets.classical.pretest import Pretest
from bandviz.sets.classical.tube import Tube
from bandviz.sets.credible.ball import CredibleBall
from bandviz.sets.credible.local import Local
from bandviz.sets.credible.posterior import Pointwise, PosteriorBand
from bandviz.sets.credible.sniekers import Sniekers, SniekersDesign
from bandviz.sets.software.bootstrap import WildBootstrap
from bandviz.sets.software.gam import Gam
from bandviz.sets.software.gp import GaussianProcess
from bandviz.sets.software.loess import Loess
from bandviz.settings.configurable import by_name

SETS = by_name(
    *(Sniekers, SniekersDesign, PosteriorBand, Pointwise, Local),
    *(GaussianProcess, Loess, Gam, WildBootstrap),
    *(PivotBall, WaveletBall, BaraudBall, Chi2Ball, CredibleBall),
    *(Bonferroni, Tube, Pretest),
    *(Lipschitz, Extremes, Monotone, Convex, Besov, Cosine),
)
