"""What the callers of imbalances and of runs both work with."""

from dataclasses import dataclass, replace

from cghdesk.engine.alleles.reading import AlleleProfile
from cghdesk.engine.calling.constants import WHOLE_SHARE
from cghdesk.engine.calling.measuring import CallMeasurer
from cghdesk.engine.copy_number.allele_states import LOSS
from cghdesk.model.alleles import AlleleRules
from cghdesk.model.calls import Call, Direction, Reason
from cghdesk.model.chromosomes import X, is_autosome

_HALF_A_COPY = 0.5


@dataclass(frozen=True, eq=False, kw_only=True)
class AlleleContext:
    measurer: CallMeasurer
    alleles: AlleleProfile
    rules: AlleleRules
    is_tumour: bool
    has_ratios: bool
    has_two_x: bool  # and no change of their number

    def zones(self) -> list[slice]:
        """Those that have two chromosomes to compare. The ends of X go with its count."""
        zones = self.measurer.zones
        on_x = [zone for zone in zones if zone.chrom == X and self.has_two_x]
        with_two = [zone for zone in zones if is_autosome(zone.chrom)] + sorted(on_x, key=lambda zone: -zone.size)[:1]
        return [self.measurer.positions.within(zone) for zone in with_two]

    def size_of(self, rows: slice) -> int:
        """In bp."""
        return self.measurer.positions.span(rows).size

    def or_whole(self, rows: slice, zone: slice) -> slice:
        """The whole zone, if the rows nearly fill it: a chromosome's last markers are seldom heterozygous ones."""
        return zone if self.size_of(rows) >= WHOLE_SHARE * self.size_of(zone) else rows

    def run_or_loss(self, rows: slice) -> Call:
        """The ratios may have missed a deletion that only its homozygous markers give away."""
        level = self.measurer.level_of(rows)
        assert level is not None
        if self.has_ratios and level.zone.change_at(level.log2) < -_HALF_A_COPY:
            loss = self.measurer.measure(rows, Direction.LOSS)
            return replace(loss, minor_copies=LOSS.minor, reason=Reason.ALLELES)
        return replace(self.measurer.measure(rows, Direction.NEUTRAL), reason=Reason.RUN)
