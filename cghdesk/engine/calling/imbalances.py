"""Calls the stretches whose alleles are out of balance: low mosaics, copy-neutral LOH, and a tumour's states."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from cghdesk.engine.alleles.balance import CALLED_CLARITY, LISTED_CLARITY, Balance
from cghdesk.engine.calling.allele_context import AlleleContext
from cghdesk.engine.calling.confirming import Confirmer
from cghdesk.engine.calling.inborn_runs import inborn_runs
from cghdesk.engine.calling.tumour_calls import fraction_of_all_cells
from cghdesk.engine.copy_number.allele_states import NEUTRAL_LOH, State, clonal_state, one_step_state
from cghdesk.model.alleles import MB
from cghdesk.model.calls import PLAIN_TYPES, Call, CallType, Direction, Reason

_LEAST_MARKERS = 60
_EXPLAINED = 0.8  # of a stretch: a call that covers so much stands for it


@dataclass(frozen=True, eq=False, kw_only=True)
class ImbalanceCaller(AlleleContext):
    def added_to(self, found: list[Call]) -> list[Call]:
        for rows in list(self._pieces(found)):
            found = self._with_piece(found, rows)
        return found

    @property
    def _confirmer(self) -> Confirmer:
        return Confirmer(self.measurer, self.alleles)

    @cached_property
    def _inborn_runs(self) -> list[slice]:
        return inborn_runs(self)

    def _may_be_inborn(self, rows: slice) -> bool:
        """Whether a tumour's homozygous stretch may be so in the person's normal cells too."""
        if self.alleles.uses_normal:
            return False
        is_short = self.size_of(rows) < self.rules.reported_run_mb * MB
        return is_short or any(run.start <= rows.start and rows.stop <= run.stop for run in self._inborn_runs)

    def _is_broad(self, rows: slice) -> bool:
        return self.size_of(rows) >= self.rules.imbalance_mb * MB and rows.stop - rows.start >= _LEAST_MARKERS

    def _pieces(self, found: Sequence[Call]) -> Iterator[slice]:
        """The stretches of one balance, cut where a broad change of the ratios begins or ends."""
        positions = self.measurer.positions
        stretches = [rows for rows in self.alleles.stretches if self._is_broad(rows)]
        stretches = [rows for rows in stretches if self.alleles.shares.balance(rows).is_imbalanced]
        if self.is_tumour and self.has_ratios:
            stretches += self._homozygous_in_tumour(stretches)
        called = [rows for call in found if not call.is_doubt and self._is_broad(rows := positions.within(call))]
        cuts = sorted({edge for rows in called for edge in (rows.start, rows.stop)})
        for zone in self.zones():
            for rows in (rows for rows in stretches if zone.start <= rows.start < zone.stop):
                rows = self.or_whole(rows, zone)
                edges = [rows.start, *(cut for cut in cuts if rows.start < cut < rows.stop), rows.stop]
                pieces = [piece for piece in map(slice, edges, edges[1:]) if self._is_broad(piece)]
                crosses_a_call = any(_cross(rows, other) for other in called)
                yield from [rows] if not crosses_a_call and self._are_one_change(pieces) else pieces

    def _homozygous_in_tumour(self, imbalanced: Sequence[slice]) -> list[slice]:
        """A homozygous stretch within an imbalance is inborn, and hides the state that lies on both its sides."""
        least = self.rules.counted_run_mb * MB
        return [
            rows
            for rows in self.alleles.homozygous
            if self._is_broad(rows) and self.size_of(rows) >= least
            if self.size_of(rows) >= self.rules.reported_run_mb * MB
            or not any(other.start < rows.start < other.stop for other in imbalanced)
        ]

    def _are_one_change(self, pieces: Sequence[slice]) -> bool:
        """The ratios often call only a part of a low mosaic."""
        calls = [self._call_of(rows, ()) for rows in pieces] if len(pieces) > 1 else []
        return len({call and (call.type, call.copy_number) for call in calls}) == 1

    def _with_piece(self, found: list[Call], rows: slice) -> list[Call]:
        """A new call takes the place of what the ratios showed of the same change."""
        positions = self.measurer.positions
        span = positions.span(rows)
        inner = [call for call in found if span.encloses(call) and not self._is_broad(positions.within(call))]
        call = self._call_of(rows, [positions.within(other) for other in inner if not other.is_doubt])
        if call is None:
            return found
        covering = [other for other in found if other.overlap(call) >= _EXPLAINED * call.size]
        covering = [other for other in covering if not other.is_doubt or call.reason is Reason.IMBALANCE]
        if host := min(covering, key=lambda other: other.size, default=None):
            if not _has_state_of_its_own(call, host):
                return found
            if call.copy_number == host.copy_number:
                call = replace(call, type=CallType.LOH, normal_copies=call.copy_number)

        def is_replaced(other: Call) -> bool:
            is_within = other.overlap(call) >= _EXPLAINED * other.size and other.direction is call.direction
            is_low = other.is_doubt or other.is_subclonal or (other.is_mosaic and not other.tumour_share)
            is_same = other.copy_number == call.copy_number and (is_low or not call.is_mosaic)
            return is_within and is_same and (other.is_doubt or not call.is_doubt)

        return [*(other for other in found if not is_replaced(other)), call]

    def _call_of(self, rows: slice, islands: Sequence[slice]) -> Call | None:
        balance = self.alleles.shares.balance(rows, islands)
        is_listed = balance.is_imbalanced and balance.clarity >= LISTED_CLARITY
        if not (is_listed or (balance.is_homozygous and self.is_tumour and self.has_ratios)):
            return None
        if not self.has_ratios:
            return self._imbalance(rows, balance) if self._is_plain_without_ratios(rows, balance) else None
        level = self.measurer.level_of(rows, islands)
        assert level is not None
        solution = self.measurer.solution
        if balance.is_homozygous and self._may_be_inborn(rows):
            return self.run_or_loss(rows)
        if solution and (state := clonal_state(balance, level.log2, level.sd, level.zone, solution)):
            if state == State(solution.baseline_copies, minor=solution.baseline_copies // 2):
                return None
            return self._confirmer.in_every_tumour_cell(self._measure(rows, islands, state, balance), state)
        if balance.is_homozygous:
            return self.run_or_loss(rows)
        if solution and solution.baseline_copies != 2:
            return None

        read = one_step_state(balance, level.log2, level.sd, level.zone)
        if not read.is_sure:
            return self._imbalance(rows, balance)
        call = self._measure(rows, islands, read.state, balance)
        if balance.clarity < CALLED_CLARITY:
            call = replace(call, reason=Reason.UNSURE)
        if solution:
            share = min(read.cells / solution.purity, 1)
            fraction = fraction_of_all_cells(share, solution, self.measurer.rules)
            return replace(call, tumour_share=share, mosaic_fraction=fraction)
        return replace(call, mosaic_fraction=self._confirmer.mosaic_fraction(read.state, balance))

    def _is_plain_without_ratios(self, rows: slice, balance: Balance) -> bool:
        """Reads of a duplicated sequence are out of balance in everyone, and here no level vouches for a change."""
        return self.size_of(rows) >= self.rules.reported_run_mb * MB and balance.clarity >= CALLED_CLARITY

    def _measure(self, rows: slice, islands: Sequence[slice], state: State, balance: Balance) -> Call:
        solution = self.measurer.solution
        change = state.total - (solution.baseline_copies if solution else 2)
        direction = Direction.NEUTRAL if not change else Direction.GAIN if change > 0 else Direction.LOSS
        return replace(
            self.measurer.measure(rows, direction, islands),
            type=PLAIN_TYPES[direction],
            copy_number=state.total,
            minor_copies=state.minor,
            major_share=balance.share,
            confidence="high" if balance.clarity >= 2 * CALLED_CLARITY else "medium",
            reason=Reason.ALLELES,
        )

    def _imbalance(self, rows: slice, balance: Balance) -> Call:
        """Its share of cells is that of a copy-neutral change. A loss or a gain would take about twice as many."""
        return replace(
            self.measurer.measure(rows, Direction.NEUTRAL),
            minor_copies=None,
            major_share=balance.share,
            mosaic_fraction=NEUTRAL_LOH.cells(balance.share),
            confidence="low",
            reason=Reason.IMBALANCE,
        )


def _cross(rows: slice, other: slice) -> bool:
    """Whether a good part of the other lies outside the rows, and some of it inside."""
    inside = min(rows.stop, other.stop) - max(rows.start, other.start)
    return 0 < inside < _EXPLAINED * (other.stop - other.start)


def _has_state_of_its_own(call: Call, host: Call) -> bool:
    """Within a tumour's change, the alleles can show other copies or a lost allele where the ratios saw one level."""
    if call.tumour_share != 1 or call.size >= _EXPLAINED * host.size:
        return False
    return call.copy_number != host.copy_number or (call.minor_copies == 0 and bool(host.minor_copies))
