"""Gives a tumour's call the copies of a tumour cell, by the purity and ploidy in use."""

from dataclasses import replace

from cghdesk.engine.calling.base import Caller
from cghdesk.engine.calling.states import Reading
from cghdesk.engine.copy_number.response import STRAY
from cghdesk.engine.copy_number.tumour_states import copies_and_share
from cghdesk.model.calls import Call, CallType, Direction
from cghdesk.model.purity import Solution

_LARGEST_AMPLICON = 20_000_000  # bp: a longer gain is an amplification only if it is one in the mean of all cells
_IN_EVERY_CELL = 0.15  # copies: a loss this near to one copy of every cell may be the germ line's


def in_tumour_cells(call: Call, reading: Reading, solution: Solution, rules: Caller) -> Call:
    """Its share of cells stays that of all cells, for ISCN does not adjust a proportion for tumour load."""
    normal = reading.zone.normal_copies
    if normal is None:
        return call
    unchanged = solution.unchanged_copies(normal)
    if call.to_normal:
        around = solution.tumour_copies(normal + reading.around, normal)
        return replace(
            call,
            copy_number=unchanged,
            normal_copies=copies_and_share(around, unchanged, 0)[0],
            mosaic_fraction=None,
            tumour_share=1.0,
        )

    measured = solution.tumour_copies(reading.zone.copies_at(reading.log2), normal)
    sd = (reading.zone.change_at(reading.log2 + reading.sd) - reading.change) / solution.step
    if normal == 0 or _is_in_normal_cells_too(reading, measured, sd, solution):
        return call
    is_gain = call.direction is Direction.GAIN
    copies, share = copies_and_share(measured, unchanged, call.size, sd, is_gain)
    return replace(
        call,
        type=_gain_type(call, measured, unchanged, rules) if is_gain else _loss_type(copies, share, normal),
        copy_number=copies,
        normal_copies=unchanged,
        mosaic_fraction=fraction_of_all_cells(share, solution, rules),
        tumour_share=share,
    )


def fraction_of_all_cells(tumour_share: float, solution: Solution, rules: Caller) -> float | None:
    fraction = solution.purity * tumour_share
    return fraction if rules.mosaic_below and (tumour_share < 1 or fraction < rules.mosaic_below / 100) else None


def follows_from_ploidy(mixture: float, normal_copies: int | None, solution: Solution) -> bool:
    """Whether X or Y lies off zero only because of the tumour's ploidy.

    Beside an odd baseline, so does a man's single copy. A woman's Y is background, which rises with all the DNA.
    """
    if normal_copies == 0:
        return mixture < solution.mixture_of(solution.ploidy) / 2 - 1
    is_odd = solution.baseline_copies % 2 == 1
    return is_odd and normal_copies == 1 and round(solution.tumour_copies(mixture, 1)) == 1


def _is_in_normal_cells_too(reading: Reading, measured: float, sd: float, solution: Solution) -> bool:
    """A loss of one copy from every cell would leave an impure tumour with fewer than none."""
    error = 2 * sd + STRAY * abs(reading.change) / solution.step
    return measured < -max(error, 0.5) and reading.change > -1 - _IN_EVERY_CELL


def _loss_type(copies: int, share: float, normal: int) -> CallType:
    """Beside a haploid baseline any low stretch has no copy in some cells, and that is no homozygous loss."""
    return CallType.HOMOZYGOUS_LOSS if copies == 0 and normal == 2 and share == 1 else CallType.LOSS


def _gain_type(call: Call, measured: float, unchanged: int, rules: Caller) -> CallType:
    # A region that responds well must not make a gain an amplification.
    is_high = measured - STRAY * (measured - unchanged) >= max(unchanged, 2) * 2**rules.amplification
    is_amplicon = call.size <= _LARGEST_AMPLICON or call.type is CallType.AMPLIFICATION
    return CallType.AMPLIFICATION if is_high and is_amplicon else CallType.GAIN
