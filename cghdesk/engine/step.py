"""What a normalization or a correction hands on."""

from dataclasses import dataclass, field
from typing import Any

from numpy.typing import NDArray

from cghdesk.model.flags import Flag
from cghdesk.model.probes import Floats


@dataclass(frozen=True, eq=False)
class StepOutput:
    values: Floats  # log2 ratios
    flags: tuple[Flag, ...] = ()
    diagnostics: dict[str, NDArray[Any]] = field(default_factory=dict)
    skipped: frozenset[str] = frozenset()  # chromosomes that the step did not treat
