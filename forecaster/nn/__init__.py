"""Networks as arrays. What needs numba is listed here, and loads when it is first used."""

from typing import TYPE_CHECKING

from forecaster.lazy import loader

if TYPE_CHECKING:
    from forecaster.nn.distance import Distances as Distances
    from forecaster.nn.evaluation import jacobian as jacobian
    from forecaster.nn.evaluation import outputs as outputs
    from forecaster.nn.fitting import Fit as Fit
    from forecaster.nn.fitting import Problem as Problem
    from forecaster.nn.head_start import give_head_start as give_head_start
    from forecaster.nn.landscape import Landscape as Landscape
    from forecaster.nn.raster import shade as shade
    from forecaster.nn.trainers import NUDGE as NUDGE
    from forecaster.nn.trainers import TRAINERS as TRAINERS
    from forecaster.nn.trainers import Course as Course

COMPILED = {
    "distance": ("Distances",),
    "fitting": ("Fit", "Problem"),
    "head_start": ("give_head_start",),
    "landscape": ("Landscape",),
    "trainers": ("Course", "TRAINERS", "NUDGE"),
    "evaluation": ("outputs", "jacobian"),
    "raster": ("shade",),
}
__getattr__ = loader(
    globals(),
    {name: f"{__name__}.{module}:{name}" for module, names in COMPILED.items() for name in names},
)
