"""What a seed stands for: a normal array, and the same array with a change or a fault."""

from dataclasses import dataclass

import numpy as np

from cghdesk.model.errors import AnalysisError
from cghdesk.model.probes import Probes
from cghdesk.model.results import Result
from tests.arrays import analyse
from tests.benchmarks.sweep.changes import Change, Planter, kinds_for
from tests.benchmarks.sweep.faults import FAULTS
from tests.benchmarks.sweep.real import Real, draw_real
from tests.benchmarks.sweep.simulator import Simulated, draw_simulated

_REAL_EVERY = 4  # seeds
_FAULT_WEIGHT = 0.5  # of each, beside the weights of the kinds of change


@dataclass(frozen=True)
class Draw:
    seed: int
    array: Simulated | Real
    normal_result: Result | None  # of the array without the change or fault
    kind: str
    probes: Probes  # with the change or fault
    description: str
    changes: tuple[Change, ...] = ()  # none for a fault
    sized_by_limits: bool = False

    def __str__(self):
        return f"seed {self.seed}: {self.array}; {self.kind.replace('_', ' ')}: {self.description}"

    def analyse(self):
        """The result of the changed or broken array, or None where the product refuses it."""
        return _analyse(self.array, self.probes)


def has_real_noise(seed):
    return seed % _REAL_EVERY == 0


def draw(seed):
    """A change that is sized by the limits follows what the product states for the normal array. It keeps its place."""
    random = np.random.default_rng(seed)
    array = draw_real(random) if has_real_noise(seed) else draw_simulated(random)
    normal = _analyse(array, array.probes())

    weights = kinds_for(array) | (dict.fromkeys(FAULTS, _FAULT_WEIGHT) if array.can_be_normal else {})
    kind = str(random.choice(list(weights), p=np.array(list(weights.values())) / sum(weights.values())))
    if kind in FAULTS:
        return Draw(seed, array, normal, kind, *FAULTS[kind](array, random))

    usable, limits = (normal.positions, normal.summary.sensitivity) if normal else (array.design, None)
    planter = Planter(array, usable, limits, random)
    changes = tuple(getattr(planter, kind)())
    description = ", ".join(map(str, changes)) + (" (at the limit)" if planter.sized_by_limits else "")
    return Draw(seed, array, normal, kind, array.probes(changes), description, changes, planter.sized_by_limits)


def _analyse(array, probes):
    try:
        return analyse(probes, array.genome, **array.settings)
    except AnalysisError:
        return None
