"""The default caller: CGHss step 5 (Hu et al. 2007), extended to any segmenter and to noise at every length.

    noise_model, breakpoints  which of the segmenter's cuts stand
    copy_number               the response, and the normal level of each zone
    pieces, inner_levels      segments of one state are joined, and what interrupts them is nested
    levels, judging           a piece that stands out from the noise is a call, or possible
    measuring, states         its figures: copies and share of cells
    limits                    what the sample could have shown

The constants are in `constants`.
"""

from dataclasses import dataclass

from cghdesk.engine.calling.base import Change, Decision, Segmented
from cghdesk.engine.calling.judging import Judge
from cghdesk.engine.calling.limits import blind_spot_flags, detection_limits
from cghdesk.engine.calling.pieces import Joiner
from cghdesk.engine.calling.rules import Rules, single_copies
from cghdesk.engine.copy_number.zones import ZoneModel

_MOST_ROUNDS = 10


@dataclass(frozen=True)
class CghSsCaller(Rules):
    title = "CGHss"

    def decide(self, sample: Segmented) -> Decision:
        pieces = [(model, self._joiner(sample, model).pieces()) for model in sample.assessed()]
        changes = Judge(self, sample, long_calls=1).changes_of(pieces)
        # Each long call makes another likelier, so they are held to a false discovery rate (Benjamini and Hochberg):
        # the risk may be n times as high if that gives n of them.
        for _ in range(_MOST_ROUNDS):
            judge = Judge(self, sample, self._count_long(sample, changes) + 1)
            more = judge.changes_of(pieces)
            if self._count_long(sample, more) < judge.long_calls:
                break
            changes = more

        autosome = sample.copies.autosome_at(sample.copies.response.value)
        loss, gain = (autosome.level_of(2 * 2**threshold) for threshold in (self.t3, self.t2))
        limits = detection_limits(sample, self.false_calls, self.broad_size_mb * 1e6, self.broad_level)
        return Decision(changes, (loss, gain), limits, blind_spot_flags(sample, self.false_calls))

    def _count_long(self, sample: Segmented, changes: list[Change]) -> int:
        calls = [change for change in changes if change.surrounding is None and not change.reason.is_doubt]
        return sum(self.is_long(sample.positions, change.rows) for change in calls)

    def _joiner(self, sample: Segmented, model: ZoneModel) -> Joiner:
        return Joiner(
            segments=sample.segments,
            model=model,
            risk=self.false_calls,
            gc_wave=sample.gc_waves.get(model.zone.chrom, 0),
            broad_size=self.broad_size_mb * 1e6,
            least_probes=self.min_probes,
            amplified=single_copies(model) * (2**self.amplification - 1),
            emptied=single_copies(model) * (2**self.homozygous_loss - 1),
        )
