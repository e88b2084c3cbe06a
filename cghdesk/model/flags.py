"""Things that the analyst must know about a sample."""

from dataclasses import dataclass
from enum import StrEnum, auto

from cghdesk.model.qc import QcStatus
from cghdesk.model.words import with_capital


class FlagKind(StrEnum):
    """Rules and stored projects know a flag by its kind, so its words are free to change."""

    # The file
    SIMULATED = auto()
    INCOMPLETE_FILE = auto()
    EXTRA_FEATURES = auto()
    SHORT_ROWS = auto()
    COLUMNS_IGNORED = auto()
    SCALE_ASSUMED = auto()
    DIRECTION_ASSUMED = auto()
    BUILD_ASSUMED = auto()
    SPECIES_ASSUMED = auto()
    POSITION_UNIT = auto()
    UNKNOWN_CHROMOSOME = auto()
    PARTIAL_PROBE_MAP = auto()
    NAME_CONFLICT = auto()
    SNP_PROBES_UNUSED = auto()

    # The project
    DUPLICATE = auto()
    REPEATED_BARCODE = auto()

    # The hybridization
    DEAD_CHANNEL = auto()
    DIM_CHANNEL = auto()
    SAME_CHANNEL = auto()
    CHANNELS_DISAGREE = auto()
    SWAP_DISAGREES = auto()
    SATURATED = auto()

    # What was not seen
    EXTREME_SPOTS_DROPPED = auto()
    GENE_NOT_SEEN = auto()
    ARM_NOT_SEEN = auto()

    # The analysis
    DYE_ASSUMED = auto()
    NO_GENOME = auto()
    PARTIAL_GENOME = auto()
    NO_NOISE = auto()
    RATIOS_ONLY = auto()
    NO_SPATIAL_CORRECTION = auto()
    NO_GC_CORRECTION = auto()
    GC_PARTLY_CORRECTED = auto()
    NO_RECURRENT_CORRECTION = auto()
    PANEL_DIFFERS = auto()
    OPPOSITE_PROFILE = auto()
    SHARED_CHANGE = auto()
    SPLIT_BATCH = auto()
    AMBIGUOUS_BASELINE = auto()
    BASELINE_DRIFT = auto()
    TRISOMY_MAY_HIDE = auto()
    IMPOSSIBLE_BASELINE = auto()
    PLOIDY_OPEN = auto()
    FEW_TUMOUR_CELLS = auto()
    UNLIKE_BATCH = auto()
    TRANSLOCATION_OPEN = auto()
    NO_RATIOS = auto()
    NO_SHARES = auto()
    RAW_SHARES = auto()
    FEW_ALLELES = auto()
    OTHER_PERSON = auto()
    SAME_AS_PARENT = auto()

    # X and Y
    SEX_CONFLICT = auto()
    SEX_NOT_ASSESSED = auto()
    Y_NOT_COUNTED = auto()
    Y_INFERRED = auto()
    MIXTURE = auto()


_GUESSES = (
    FlagKind.SCALE_ASSUMED,
    FlagKind.DIRECTION_ASSUMED,
    FlagKind.DYE_ASSUMED,
    FlagKind.POSITION_UNIT,
    FlagKind.BUILD_ASSUMED,
    FlagKind.SPECIES_ASSUMED,
    FlagKind.SWAP_DISAGREES,
)
_LABELS = {
    FlagKind.SIMULATED: "simulated",
    FlagKind.INCOMPLETE_FILE: "incomplete file",
    FlagKind.EXTRA_FEATURES: "extra features",
    FlagKind.SHORT_ROWS: "short rows",
    FlagKind.COLUMNS_IGNORED: "columns ignored",
    FlagKind.DIRECTION_ASSUMED: "direction assumed",
    FlagKind.SCALE_ASSUMED: "scale assumed",
    FlagKind.BUILD_ASSUMED: "build assumed",
    FlagKind.SPECIES_ASSUMED: "species assumed",
    FlagKind.POSITION_UNIT: "position unit",
    FlagKind.UNKNOWN_CHROMOSOME: "unknown chromosome",
    FlagKind.PARTIAL_PROBE_MAP: "partial probe map",
    FlagKind.NAME_CONFLICT: "name conflict",
    FlagKind.SNP_PROBES_UNUSED: "SNP probes not analysed",
    FlagKind.DUPLICATE: "duplicate",
    FlagKind.REPEATED_BARCODE: "repeated barcode",
    FlagKind.DEAD_CHANNEL: "dead channel",
    FlagKind.DIM_CHANNEL: "dim channel",
    FlagKind.SAME_CHANNEL: "one channel twice",
    FlagKind.CHANNELS_DISAGREE: "channels disagree",
    FlagKind.SWAP_DISAGREES: "dye swap disagrees",
    FlagKind.SATURATED: "saturated spots",
    FlagKind.EXTREME_SPOTS_DROPPED: "extreme spots dropped",
    FlagKind.GENE_NOT_SEEN: "gene not seen",
    FlagKind.ARM_NOT_SEEN: "arm not seen",
    FlagKind.DYE_ASSUMED: "dye assumed",
    FlagKind.NO_GENOME: "no genome",
    FlagKind.PARTIAL_GENOME: "partial genome",
    FlagKind.NO_NOISE: "no noise",
    FlagKind.RATIOS_ONLY: "ratios only",
    FlagKind.NO_SPATIAL_CORRECTION: "no spatial correction",
    FlagKind.NO_GC_CORRECTION: "no GC correction",
    FlagKind.GC_PARTLY_CORRECTED: "GC partly corrected",
    FlagKind.NO_RECURRENT_CORRECTION: "no recurrent correction",
    FlagKind.PANEL_DIFFERS: "panel differs",
    FlagKind.OPPOSITE_PROFILE: "opposite profile",
    FlagKind.SHARED_CHANGE: "shared change",
    FlagKind.SPLIT_BATCH: "split batch",
    FlagKind.AMBIGUOUS_BASELINE: "ambiguous baseline",
    FlagKind.BASELINE_DRIFT: "baseline drift",
    FlagKind.TRISOMY_MAY_HIDE: "too noisy for a trisomy",
    FlagKind.IMPOSSIBLE_BASELINE: "impossible baseline",
    FlagKind.PLOIDY_OPEN: "ploidy open",
    FlagKind.FEW_TUMOUR_CELLS: "few tumour cells",
    FlagKind.UNLIKE_BATCH: "unlike its batch",
    FlagKind.TRANSLOCATION_OPEN: "translocation open",
    FlagKind.NO_RATIOS: "copy number not assessed",
    FlagKind.RAW_SHARES: "raw allele signals",
    FlagKind.NO_SHARES: "genotypes only",
    FlagKind.FEW_ALLELES: "alleles not assessed",
    FlagKind.OTHER_PERSON: "normal of another person",
    FlagKind.SAME_AS_PARENT: "same as a parent",
    FlagKind.SEX_CONFLICT: "sex conflict",
    FlagKind.SEX_NOT_ASSESSED: "sex chromosomes not assessed",
    FlagKind.Y_NOT_COUNTED: "Y not counted",
    FlagKind.Y_INFERRED: "Y inferred",
    FlagKind.MIXTURE: "possible mixture",
}


@dataclass(frozen=True)
class Flag:
    kind: FlagKind
    detail: str  # what was seen, and what to do. It goes into the report, so it never names another sample.
    qc: QcStatus = QcStatus.PASS  # the best status that the sample can still have

    @property
    def is_open_guess(self) -> bool:
        """Whether the sample is held for something that its import took for granted, and that the user can settle."""
        return self.kind in _GUESSES and self.qc is not QcStatus.PASS

    @property
    def label(self) -> str:
        """Two or three words, for the `flags` column."""
        return _LABELS[self.kind]

    @property
    def title(self) -> str:
        return with_capital(self.label)
