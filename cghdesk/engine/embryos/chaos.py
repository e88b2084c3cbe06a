"""An embryo with many aneuploidies, whose commonest level need not be the normal one."""

from collections.abc import Iterator, Sequence

from cghdesk.engine.baseline import Centring
from cghdesk.model.calls import Call, Zone
from cghdesk.model.chromosomes import is_autosome
from cghdesk.model.flags import Flag, FlagKind
from cghdesk.model.qc import QcStatus

_CHAOTIC_SHARE = 0.3  # of the autosomes


def is_chaotic(calls: Sequence[Call], zones: Sequence[Zone]) -> bool:
    changed = sum(call.size for call in calls if is_autosome(call.chrom) and not call.is_mosaic)
    return changed >= _CHAOTIC_SHARE * sum(zone.size for zone in zones if is_autosome(zone.chrom))


def chaos_flags(calls: Sequence[Call], zones: Sequence[Zone], centring: Centring) -> Iterator[Flag]:
    if not centring.is_chosen and not centring.flags and is_chaotic(calls, zones):
        detail = "So much of the genome is changed that another level may be the normal one, with other copies."
        yield Flag(FlagKind.AMBIGUOUS_BASELINE, detail, QcStatus.REVIEW)
