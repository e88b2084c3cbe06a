"""Holds each change of the ratios against its alleles, which confirm it, give its share of cells, or contradict it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from cghdesk.engine.alleles.balance import CALLED_CLARITY, LISTED_CLARITY, Balance
from cghdesk.engine.alleles.reading import AlleleProfile
from cghdesk.engine.calling.constants import WHOLE_SHARE
from cghdesk.engine.calling.measuring import CallMeasurer
from cghdesk.engine.calling.states import NEARLY_ALL_CELLS
from cghdesk.engine.calling.tumour_calls import fraction_of_all_cells
from cghdesk.engine.copy_number.allele_states import DEEPEST, GAIN, LOSS, State, clonal_state, minor_copies
from cghdesk.model.calls import Call, CallType, Direction, Reason, Zone
from cghdesk.model.chromosomes import X, Y
from cghdesk.model.probes import Genotype
from cghdesk.model.regions import Region

_LEAST_HEIGHT = 0.7  # of what its level says: the alleles are asked only for so much of a change
_MOST_HEIGHT = 2.0
_WAVE = 0.3  # copies. A lower change that the alleles do not show is a wave. A higher one may be of both alleles alike.
_BOTH_ALLELES = 1.3  # copies gained, from which two and two are as likely as one more
_LEAST_FOR_MOSAIC = 30  # markers
_CONFIRMING_LOG_ODDS = 3.0  # the change has already stood out from the noise of the whole genome
_MOST_BRIDGED = 5  # probes
_MOST_TRIMMED = 5  # heterozygous markers
_FEWEST_FOR_ONE_COPY = 4  # markers, all homozygous: without any copy, their shares would scatter
_ALL_CELLS_OF_GAIN = 0.8  # its bands move little as the last cells join in
_CONFIRMABLE = (Reason.UNSURE, Reason.LOW)


@dataclass(frozen=True, eq=False)
class Confirmer:
    measurer: CallMeasurer
    alleles: AlleleProfile

    def confirmed(self, findings: Sequence[Call]) -> list[Call]:
        """Without the waves."""
        findings = self._rejoined(findings)
        read = (self._confirm(call, [other for other in findings if call.encloses(other)]) for call in findings)
        return [call for call in read if call]

    def _rejoined(self, findings: Sequence[Call]) -> list[Call]:
        """A few high ratios can cut a deletion in two. Without a heterozygous marker among them, it is one."""
        joined: list[Call] = []
        for call in findings:
            if joined and self._is_one_deletion(joined[-1], call):
                rows = self.measurer.positions.within(Region(call.chrom, joined[-1].start, call.end))
                joined[-1] = replace(self.measurer.measure(rows, Direction.LOSS), reason=call.reason)
            else:
                joined.append(call)
        return joined

    def _is_one_deletion(self, left: Call, right: Call) -> bool:
        are_deletions = all(each.copy_number == 1 and not (each.is_mosaic or each.is_doubt) for each in (left, right))
        if not are_deletions or left.chrom != right.chrom or left.end > right.start or left.tumour_share:
            return False
        gap = self.alleles.genotype[self.measurer.positions.within(Region(left.chrom, left.end, right.start))]
        return len(gap) <= min(_MOST_BRIDGED, left.probes / 4, right.probes / 4) and Genotype.AB not in gap

    def _confirm(self, call: Call, inner: Sequence[Call]) -> Call | None:
        positions = self.measurer.positions
        rows = positions.within(call)
        zone = self.measurer.main_zone(rows)[0]
        balance = self.alleles.shares.balance(rows, [positions.within(other) for other in inner])
        if call.tumour_share and (main := self._main_stretch(rows)):
            balance = self.alleles.shares.balance(main)
        if call.copy_number is None or call.to_normal or not balance.markers:
            return call
        if call.copy_number == 1 and not call.tumour_share and (core := self._homozygous_core(call)):
            return self._confirm(core, ())
        if zone.normal_copies == 2 and self.alleles.shows_balance:
            if not (balance.is_homozygous or call.log2 < DEEPEST):
                call = replace(call, major_share=balance.share)
            read = self._in_tumour(call, balance, zone) if call.tumour_share else self._in_person(call, balance, zone)
            return read and self._with_minor_copies(read, balance)
        return self._with_minor_copies(call, balance)

    def _main_stretch(self, rows: slice) -> slice | None:
        """One level of a tumour can hold several balances. The largest speaks for it, if none holds nearly all."""
        parts = [
            slice(max(rows.start, each.start), min(rows.stop, each.stop))
            for each in self.alleles.stretches
            if each.start < rows.stop and rows.start < each.stop
        ]
        main = max(parts, key=lambda part: part.stop - part.start, default=None)
        share = (main.stop - main.start) / (rows.stop - rows.start) if main else 0
        return main if 1 / 2 <= share < WHOLE_SHARE else None

    def _homozygous_core(self, call: Call) -> Call | None:
        """A short deletion without the heterozygous markers at its ends, which the ratios alone took in."""
        rows = self.measurer.positions.within(call)
        heterozygous = np.flatnonzero(self.alleles.genotype[rows] == Genotype.AB)
        if call.normal_copies != 2 or not 0 < len(heterozygous) <= _MOST_TRIMMED:
            return None
        edges = np.array([-1, *heterozygous, rows.stop - rows.start])
        widest = np.argmax(np.diff(edges))
        core = slice(rows.start + int(edges[widest]) + 1, rows.start + int(edges[widest + 1]))
        probes = core.stop - core.start
        if probes < max(self.measurer.rules.min_probes, call.probes / 2):
            return None
        trimmed = self.measurer.measure(core, Direction.LOSS)
        rest = (call.log2 * call.probes - trimmed.log2 * probes) / (call.probes - probes)
        is_rest_lost = rest - call.expected_log2 < _LEAST_HEIGHT * (trimmed.log2 - call.expected_log2)
        is_only_ends = call.probes - probes == len(heterozygous)
        return None if is_rest_lost and not is_only_ends else replace(trimmed, reason=call.reason)

    def _with_minor_copies(self, call: Call, balance: Balance) -> Call:
        if call.minor_copies is not None or call.copy_number is None:
            return call
        if call.copy_number <= 1 or call.chrom == Y:
            return replace(call, minor_copies=0)
        if not self.alleles.shows_balance or call.type is CallType.AMPLIFICATION or call.is_subclonal:
            return call
        solution = self.measurer.solution
        cells = solution.purity if solution else call.mosaic_fraction or 1
        return replace(call, minor_copies=minor_copies(balance, call.copy_number, cells))

    def _in_person(self, call: Call, balance: Balance, zone: Zone) -> Call | None:
        change = zone.change_at(call.log2)
        if call.copy_number == 0:
            is_one_copy = balance.is_homozygous and balance.markers >= _FEWEST_FOR_ONE_COPY and call.log2 > DEEPEST
            return replace(call, type=CallType.LOSS, copy_number=1, mosaic_fraction=None) if is_one_copy else call
        if change > _BOTH_ALLELES:
            return call
        state = GAIN if call.direction is Direction.GAIN else LOSS
        by_level = min(abs(change), 1)
        if balance.most < state.major_share(_LEAST_HEIGHT * by_level) and not balance.is_imbalanced:
            return _contradicted(call, change)
        if call.chrom == X and by_level < _WAVE and balance.clarity < LISTED_CLARITY and balance.most < 2 / 3:
            return None  # X has higher waves than the autosomes, from which the noise is known
        if by_level < _WAVE and balance.is_balanced and not call.is_doubt:
            call = replace(call, reason=Reason.UNSURE)  # the alleles neither show it nor rule it out
        cells = state.cells(balance.share)
        agrees = by_level / _MOST_HEIGHT <= cells <= _MOST_HEIGHT * by_level
        # X's alleles have already joined in its count, on which its level then rests.
        is_counted = call.chrom == X and call.whole_chromosome and balance.is_homozygous
        is_open = call.reason in _CONFIRMABLE and not is_counted
        if is_open and agrees and balance.log_odds(balance.share) >= _CONFIRMING_LOG_ODDS:
            # Homozygous markers lie side by side in everyone, so they confirm only the loss of a whole copy.
            is_plain_loss = balance.is_homozygous and state is LOSS and by_level >= 1 / _MOST_HEIGHT
            if is_plain_loss or (balance.is_imbalanced and balance.clarity >= CALLED_CLARITY):
                call = replace(call, reason=Reason.ALLELES)
        if balance.is_homozygous and state is LOSS and by_level >= 1 / _MOST_HEIGHT:
            return replace(call, mosaic_fraction=None)
        if agrees and balance.is_imbalanced and balance.markers >= _LEAST_FOR_MOSAIC:
            return replace(call, copy_number=state.total, mosaic_fraction=self.mosaic_fraction(state, balance))
        return call

    def mosaic_fraction(self, state: State, balance: Balance) -> float | None:
        """The share of cells, if that is surely not all."""
        limit = _ALL_CELLS_OF_GAIN if state is GAIN else NEARLY_ALL_CELLS
        is_mosaic = state.cells(balance.share + balance.sd) < limit and self.measurer.rules.mosaic_below
        return state.cells(balance.share) if is_mosaic else None

    def _in_tumour(self, call: Call, balance: Balance, zone: Zone) -> Call | None:
        solution = self.measurer.solution
        assert solution is not None
        if call.type is CallType.AMPLIFICATION or balance.markers < _LEAST_FOR_MOSAIC:
            return call
        rows = self.measurer.positions.within(call)
        state = clonal_state(balance, call.log2, self.measurer.sd(np.arange(rows.start, rows.stop)), zone, solution)
        if state and np.sign(state.total - solution.baseline_copies) == (1 if call.direction is Direction.GAIN else -1):
            call = self.in_every_tumour_cell(call, state)
            return (
                replace(call, reason=Reason.ALLELES) if call.reason in _CONFIRMABLE and balance.is_imbalanced else call
            )
        change = zone.change_at(call.log2)
        if state and state.total == solution.baseline_copies and abs(change) < _WAVE:
            return None
        single = GAIN if call.direction is Direction.GAIN else LOSS
        is_unseen = balance.is_balanced and balance.most < single.major_share(_LEAST_HEIGHT * min(abs(change), 1))
        return (
            _contradicted(call, change) if call.is_subclonal and solution.baseline_copies == 2 and is_unseen else call
        )

    def in_every_tumour_cell(self, call: Call, state: State) -> Call:
        solution = self.measurer.solution
        assert solution is not None
        is_loss = call.direction is Direction.LOSS
        return replace(
            call,
            type=(CallType.LOSS if state.total else CallType.HOMOZYGOUS_LOSS) if is_loss else call.type,
            copy_number=state.total,
            minor_copies=state.minor,
            mosaic_fraction=fraction_of_all_cells(1, solution, self.measurer.rules),
            tumour_share=1.0,
        )


def _contradicted(call: Call, change: float) -> Call | None:
    """Markers in a duplicated sequence stay heterozygous when one copy is lost, so a clear change stays in sight."""
    is_faint = abs(change) < _WAVE or (call.is_doubt and abs(change) < _LEAST_HEIGHT)
    return None if is_faint else replace(call, reason=Reason.CONTRADICTED)
