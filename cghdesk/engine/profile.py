"""The profile: what a platform makes of its measurements, and all that the shared steps know of them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from cghdesk.engine.alleles.reading import AlleleProfile
from cghdesk.engine.copy_number.y_brightness import YSignal
from cghdesk.engine.populations import Populations
from cghdesk.engine.qc import Measurement
from cghdesk.genome.build import Genome
from cghdesk.model.account import Account
from cghdesk.model.flags import Flag
from cghdesk.model.probes import Floats, Integers, Positions, Probes
from cghdesk.model.regions import Region


@dataclass(frozen=True, eq=False, kw_only=True)
class Profile:
    """One sample's normalized log2 ratios. The columns have one row for each usable probe."""

    probes: Probes  # for their design and their digest
    genome: Genome | None
    positions: Positions
    spot: Integers  # the probe's first usable row in the design
    log2: Floats  # normalized

    # For the baseline
    needs_centring: bool  # False where the normalization's own zero stays, unless the analyst chooses another
    table_log2: Floats | None  # before normalization, where the file held finished ratios with a zero of their own
    find_populations: Callable[[Positions, Floats], Populations]

    # For the sexes
    y_signal: YSignal | None  # None for ratios alone, and with too few probes on X or Y

    alleles: AlleleProfile | None = None

    # For the result
    raw: Floats  # log2 ratios as measured
    intensity: Floats | None
    test_dye: str  # empty where there is no dye to tell
    dropped: dict[str, int]  # spots, by reason
    no_data: tuple[Region, ...]
    measurements: tuple[Measurement, ...]  # the platform's own QC
    account: Account  # of the import, with the dye and the direction that the settings state
    input_flags: tuple[Flag, ...]  # about the file, and how it was read
    normalization_flags: tuple[Flag, ...]
    diagnostics: dict[str, NDArray[Any]]
