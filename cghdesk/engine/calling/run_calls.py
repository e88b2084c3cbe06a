"""Makes calls of the runs of homozygosity that no change of copies explains."""

from dataclasses import dataclass

from cghdesk.engine.calling.allele_context import AlleleContext
from cghdesk.engine.calling.homozygosity import Run, RunFinder
from cghdesk.model.alleles import MB
from cghdesk.model.calls import Call

_SMALL_WITHIN_RUN = 250_000  # bp: such a change is a variant that both chromosomes of the run may have
_MOSTLY = 0.5  # of the cells


@dataclass(frozen=True, eq=False, kw_only=True)
class RunCaller(AlleleContext):
    def added_to(self, found: list[Call]) -> tuple[list[Call], tuple[Run, ...]]:
        """A run ends at any loss of one copy, and at any other change that is not small."""
        positions = self.measurer.positions
        breaks = [
            positions.within(call)
            for call in found
            if (call.size >= _SMALL_WITHIN_RUN or (call.copy_number == 1 and not call.is_doubt))
            if not _is_faint(call)
        ]
        zones = self.zones()
        finder = RunFinder(positions, self.alleles.genotype, self.measurer.genome, self.alleles.make_up, self.rules)
        # On a noisy array, few heterozygous markers are called, but their band still shows.
        runs = [run for run in finder.runs(zones, breaks) if not self._has_second_allele(run.rows)]
        # X recombines only in women, so a run on it is long in everyone.
        runs = [
            run for run in runs if positions.autosomal[run.rows.start] or run.bases >= self.rules.reported_run_mb * MB
        ]
        calls = []
        kept = []
        for run in runs:
            zone = next(zone for zone in zones if zone.start <= run.rows.start < zone.stop)
            calls.append(self.run_or_loss(self.or_whole(run.rows, zone)))
            kept += [run] if calls[-1].is_neutral else []
        return [*found, *calls], tuple(kept)

    def _has_second_allele(self, rows: slice) -> bool:
        balance = self.alleles.shares.balance(rows)
        return self.has_ratios and self.alleles.shows_balance and balance.most < balance.merged_from


def _is_faint(call: Call) -> bool:
    """Its heterozygous markers are still called so."""
    return call.mosaic_fraction is not None and call.mosaic_fraction < _MOSTLY
