"""Makes one call of one change, however noise and waves have cut it up."""

from collections.abc import Callable
from itertools import groupby

from cghdesk.engine.calling.base import Caller, Change, Segmented
from cghdesk.engine.calling.significance import Yardstick

_OTHER_STATE = 0.2  # log2: two levels closer than this are one copy-number state
_FULL_GAIN, _FULL_LOSS = (0.4, 0.8), (-1.5, -0.6)  # where one copy, gained or lost in every cell, can read
_NEGLIGIBLE = 100  # a normal-looking gap this many times shorter than the change is a common variant inside it
_INTERRUPTIONS = 8  # the most short runs that a chain is followed across
_STEP_MARGIN = 1.0  # in z: the noise is measured on normal probes, and changed ones scatter more
_POLYMORPHISM = 2_000_000  # a whole-chromosome change is still whole around a variant shorter than this

StandsOut = Callable[[Change, float], bool]
Piece = tuple[Change, bool]  # a run, and whether it is called


def _averaged(runs: list[Change]) -> Change:
    level = sum(run.level * run.probes for run in runs) / sum(run.probes for run in runs)
    return Change(runs[0].first, runs[-1].last, level)


def _united(runs: list[Change]) -> Change:
    """At the level of its longer runs, so that a few wild probes inside do not move it."""
    longest = max(run.probes for run in runs)
    main = [run for run in runs if run.probes * 10 >= longest]
    return Change(runs[0].first, runs[-1].last, _averaged(main).level)


def _same_state(a: Change, b: Change, yardstick: Yardstick, rules: Caller) -> bool:
    low, high = sorted((a.level, b.level))
    if low * high <= 0:
        return False
    states = (_FULL_GAIN, _FULL_LOSS, (rules.amplification, 99), (-99, rules.homozygous_loss))
    if high - low < _OTHER_STATE or any(bottom <= low and high <= top for bottom, top in states):
        return True
    return yardstick.step_z(high - low, a.probes, b.probes) < yardstick.needed(min(a.probes, b.probes)) + _STEP_MARGIN


def _chains(runs: list[Change]) -> list[list[Change]]:
    """Runs of one level, with only far shorter ones between them."""
    chains: list[list[Change]] = []
    for run in runs:
        for chain in reversed(chains[-_INTERRUPTIONS:]):
            last = chain[-1]
            alike = abs(run.level - last.level) < min(abs(last.level) / 3, _OTHER_STATE)
            if alike and (run.first - last.last) * 4 <= min(run.probes, last.probes):
                chain.append(run)
                break
        else:
            chains.append([run])
    return chains


def _called(
    runs: list[Change], sample: Segmented, yardstick: Yardstick, stands_out: StandsOut, rules: Caller
) -> set[Change]:
    """A variant or a few stray probes can cut a mosaic into parts that are each too short to be called alone."""
    called = {run for run in runs if stands_out(run, 0)}
    for chain in _chains(runs):
        if len(chain) > 1 and (called.intersection(chain) or stands_out(_averaged(chain), 0)):
            called |= {
                run
                for run in chain
                if yardstick.z(run.level, run.probes) >= yardstick.needed(run.probes)
                and rules.large_enough(sample.positions, run.first, run.last)
                and run.probes >= rules.min_probes
            }
    return called


def _grown(pieces: list[Piece], yardstick: Yardstick, stands_out: StandsOut, rules: Caller) -> list[Piece]:
    """Each called run takes in the neighbours that belong to it."""

    def belongs(gap: Change, change: Change, enclosed: bool) -> bool:
        """Whether an uncalled run beside a change is a part of it."""
        if enclosed and gap.probes * _NEGLIGIBLE <= change.probes:
            return True
        if gap.level / change.level > 0.5:
            return _same_state(gap, change, yardstick, rules) or not stands_out(gap, change.level)
        return enclosed and gap.probes * 4 <= change.probes and not stands_out(gap, change.level)

    i = 0
    while i < len(pieces):
        change, called = pieces[i]
        taken = None
        for side in (1, -1) if called else ():
            if not 0 <= i + side < len(pieces):
                continue
            near, near_called = pieces[i + side]
            beyond = pieces[i + 2 * side] if 0 <= i + 2 * side < len(pieces) else None
            resumes = beyond is not None and beyond[1] and _same_state(change, beyond[0], yardstick, rules)
            if near_called:
                # A run that stands out from zero, but not from the long change beside it, is that change's noise.
                small = near.probes * 4 <= change.probes and near.level * change.level > 0
                fits = _same_state(change, near, yardstick, rules) or (small and not stands_out(near, change.level))
            else:
                # Two or three stray probes at a chromosome's end do not make a trisomy partial.
                stray = beyond is None and near.probes * 20 <= change.probes
                fits = belongs(near, change, resumes or stray)
            if fits:
                taken = side
                break
        if taken is None:
            i += 1
        else:
            i = min(i, i + taken)
            pieces[i : i + 2] = [(_united([pieces[i][0], pieces[i + 1][0]]), True)]
    return pieces


def _pooled(pieces: list[Piece]) -> list[Piece]:
    """Neighbouring uncalled runs as one, so that a short dip cannot stop a low change from taking in the rest."""
    pooled: list[Piece] = []
    for called, group in groupby(pieces, key=lambda piece: piece[1]):
        runs = [run for run, _ in group]
        pooled += [(run, called) for run in (runs if called else [_averaged(runs)])]
    return pooled


def join(
    runs: list[Change], sample: Segmented, yardstick: Yardstick, stands_out: StandsOut, rules: Caller
) -> list[Change]:
    """The changes among the runs of one zone."""
    found = _called(runs, sample, yardstick, stands_out, rules)
    pieces = _grown([(run, run in found) for run in runs], yardstick, stands_out, rules)
    pieces = _grown(_pooled(pieces), yardstick, stands_out, rules)
    return _whole_around_variants([run for run, called in pieces if called], runs, sample, yardstick, rules)


def _whole_around_variants(
    changes: list[Change], runs: list[Change], sample: Segmented, yardstick: Yardstick, rules: Caller
) -> list[Change]:
    if not changes:
        return changes
    first, last, positions = runs[0].first, runs[-1].last, sample.positions
    longest = max(changes, key=lambda change: change.probes)
    alike = [change for change in changes if _same_state(change, longest, yardstick, rules)]
    gaps = zip([first, *(change.last for change in alike)], [*(change.first for change in alike), last], strict=True)
    # A few probes on both sides of a centromere span megabases that they do not measure.
    sizes = [min(positions.end[b - 1] - positions.start[a], (b - a) * sample.spacing) for a, b in gaps if a < b]
    if sum(change.probes for change in alike) < 0.95 * (last - first) or max(sizes, default=0) > _POLYMORPHISM:
        return changes
    return [Change(first, last, _united(alike).level), *(change for change in changes if change not in alike)]
