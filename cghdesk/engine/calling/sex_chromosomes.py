"""Makes the changes on X and Y whole: across the pseudo-autosomal edges, and in line with their counts."""

from dataclasses import replace

from cghdesk.engine.calling.base import Change, Segmented
from cghdesk.engine.calling.constants import LARGE_PART_OF_Y, PART_COPY, WHOLE_COPY
from cghdesk.engine.calling.pieces import are_alike
from cghdesk.engine.copy_number.allele_sexes import SAME_Y, SIGNAL_OF_Y
from cghdesk.engine.copy_number.zones import SHIFTED, ZoneModel
from cghdesk.engine.pseudoautosomal import is_x_transposed
from cghdesk.genome.build import Genome
from cghdesk.model.calls import Direction, Reason
from cghdesk.model.chromosomes import X, Y, is_autosome

_LEAST_GAIN_OF_Y = 0.05  # of its markers. Fewer may all lie in a repeat that other chromosomes have too.
_LEAST_MARKERS_AT_SRY = 5  # single markers of Y have signal in any woman


def complete_sex_chromosomes(sample: Segmented, changes: list[Change], genome: Genome | None) -> list[Change]:
    positions = sample.positions
    changes = [kept for change in changes if (kept := _unless_transposed(sample, change, genome))]
    if sample.copies.has_one_channel:
        changes += _signal_at_sry(sample, changes)
        changes = [kept for change in changes if (kept := _without_reference(sample, change))]
    completed = [change for change in changes if is_autosome(positions.chrom_of(change.rows.start))]
    for chrom in (X, Y):
        models = [model for model in sample.copies.zones if model.zone.chrom == chrom]
        own = [change for change in changes if positions.chrom_of(change.rows.start) == chrom]
        if models:
            main = max(models, key=lambda model: model.zone.size)
            own = _with_count(sample, main, own)
            completed += _across_edges(sample, main, models, own)
    return completed


def _unless_transposed(sample: Segmented, change: Change, genome: Genome | None) -> Change | None:
    """Against the other sex, the X-transposed region leans towards zero in everyone. A whole copy is worth a look."""
    pairing = sample.copies.sexes.pairing
    same_sex = pairing.assessed and pairing.sample == pairing.reference
    if same_sex or not is_x_transposed(sample.positions.span(change.rows), genome):
        return change
    expected = _model_of(sample, change).zone.expected_log2
    towards_zero = Direction.LOSS if expected > 0 else Direction.GAIN
    if change.direction is not towards_zero or abs(expected) < SHIFTED:
        return change
    return replace(change, reason=Reason.X_TRANSPOSED) if abs(_copies_changed(sample, change)) >= WHOLE_COPY else None


def _signal_at_sry(sample: Segmented, changes: list[Change]) -> list[Change]:
    """Without a Y, its markers are too uneven for the caller to trust a short rise. At SRY, one is still possible."""
    count = sample.copies.sexes.counts.get(Y)
    of_y = [model for model in sample.copies.zones if model.zone.chrom == Y and model.zone.normal_copies == 0]
    if not of_y or count is None or count.copies:
        return []
    rows, first = sample.segments.within(of_y[0].rows)[0]
    is_found = any(change.rows.start == rows.start for change in changes)
    if is_found or rows == of_y[0].rows or first.probes < _LEAST_MARKERS_AT_SRY or first.level < SIGNAL_OF_Y:
        return []
    return [Change(rows=rows, direction=Direction.GAIN, reason=Reason.UNSURE)]


def _without_reference(sample: Segmented, change: Change) -> Change | None:
    """A large part of Y that lies further from the rest than its parts usually do is at least possible."""
    if _stands_without_reference(sample, change):
        return change
    model = _model_of(sample, change)
    count = sample.copies.sexes.counts.get(Y)
    if model.zone.chrom != Y or not (count and count.is_normal and count.copies):
        return None
    is_large = change.probes >= LARGE_PART_OF_Y * (model.rows.stop - model.rows.start)
    level = sample.segments.sums.between(change.rows.start, change.rows.stop).level
    is_far_off = abs(level - model.zone.expected_log2) > SAME_Y
    return replace(change, reason=Reason.UNSURE) if is_large and is_far_off else None


def _stands_without_reference(sample: Segmented, change: Change) -> bool:
    """On a SNP array, the alleles count X and Y. Within a single X or Y they say nothing, and ratios are uneven."""
    model = _model_of(sample, change)
    if model.zone.normal_copies == 2:
        return True
    copies = abs(_copies_changed(sample, change))
    if model.zone.chrom == X:
        return copies >= PART_COPY or not change.reason.is_doubt
    count = sample.copies.sexes.counts[Y]
    share = change.probes / (model.rows.stop - model.rows.start)
    own = model.zone.copies_at(sample.segments.sums.between(change.rows.start, change.rows.stop).level)
    if count.copies and own <= PART_COPY * count.copies:
        return True  # a loss in nearly all cells
    if not count.uniform:
        return True  # the count is of this part alone
    if share > 1 / 2 and not count.is_normal:
        return False  # the count stands for it
    has_sry = change.rows.start == model.rows.start
    return (has_sry or share >= _LEAST_GAIN_OF_Y) and own - count.copies >= (WHOLE_COPY if count.copies else 1 / 2)


def _with_count(sample: Segmented, main: ZoneModel, changes: list[Change]) -> list[Change]:
    """X, Y and the pseudo-autosomal regions together can show a count that none of them shows alone."""
    sexes = sample.copies.sexes
    count = sexes.counts.get(main.zone.chrom)
    if count and not count.is_normal and main.zone.assessed:
        direction = Direction.GAIN if count.copies > count.normal else Direction.LOSS
        in_main = [change for change in changes if main.rows.start <= change.rows.start < main.rows.stop]
        if count.sure:
            # What the caller's own test leaves unsure, the count settles.
            in_main = [change for change in in_main if change.rows != main.rows or change.reason is not Reason.UNSURE]
        shown = sum(change.probes for change in in_main if change.direction is direction)
        is_shown = 2 * shown >= main.rows.stop - main.rows.start if count.uniform else bool(in_main)
        other_sex = sexes.pairing.sample != sexes.pairing.reference
        # Against the same sex the caller's own test is the better one, so only a sure count overrules it.
        if not is_shown and (other_sex or count.sure or sexes.is_mixture):
            reason = Reason.COUNTED if count.sure else Reason.UNSURE
            changes = [change for change in changes if change.rows != main.rows]
            islands = tuple(change.rows for change in in_main if change.rows != main.rows)
            changes.insert(0, Change(rows=main.rows, direction=direction, reason=reason, islands=islands))
        elif other_sex and not count.sure:
            # The expected level rests on the count, so the caller's own test says nothing more.
            changes = _whole_as(changes, main, Reason.UNSURE)
    return _whole_as(changes, main, Reason.MIXTURE) if sexes.is_mixture else changes


def _whole_as(changes: list[Change], main: ZoneModel, reason: Reason) -> list[Change]:
    return [replace(change, reason=reason) if change.rows == main.rows else change for change in changes]


def _across_edges(sample: Segmented, main: ZoneModel, models: list[ZoneModel], changes: list[Change]) -> list[Change]:
    """Segments end at pseudo-autosomal edges. A change does not."""
    chromosome = sample.positions.on(main.zone.chrom)
    joined: list[Change] = []
    for change in sorted(changes, key=lambda change: (change.rows.start, -change.rows.stop)):
        if change.rows == main.rows and _ends_follow(sample, main, models, change):
            joined = [other for other in joined if not _goes_with(sample, other, change)]
            joined.append(replace(change, rows=chromosome))
        elif any(other.rows == chromosome and _goes_with(sample, change, other) for other in joined):
            continue
        elif joined and _continues(sample, joined[-1], change):
            before = joined[-1]
            surer = change if before.reason.is_doubt else before
            rows = slice(before.rows.start, change.rows.stop)
            joined[-1] = replace(surer, rows=rows, islands=before.islands + change.islands)
        else:
            joined.append(change)
    return joined


def _model_of(sample: Segmented, change: Change) -> ZoneModel:
    middle = (change.rows.start + change.rows.stop) // 2
    return next(model for model in sample.copies.zones if middle < model.rows.stop)


def _copies_changed(sample: Segmented, change: Change) -> float:
    model = _model_of(sample, change)
    first = max(change.rows.start, model.rows.start)
    stop = min(change.rows.stop, model.rows.stop)
    return model.zone.change_at(sample.segments.sums.between(first, stop).level)


def _ends_follow(sample: Segmented, main: ZoneModel, models: list[ZoneModel], change: Change) -> bool:
    """Whether a change of all that is sex-linked is one of the whole chromosome.

    It is not if the pseudo-autosomal regions plainly stayed as they were, and no other count explains that.
    """
    sums = sample.segments.sums
    for model in models:
        if model is not main and model.zone.normal_copies == 2 and model.surrounding is None:
            stretch = sums.between(model.rows.start, model.rows.stop)
            following = model.zone.level_of(2 + _copies_changed(sample, change))
            stayed = abs(stretch.level - model.zone.expected_log2) < abs(stretch.level - following)
            if stayed and abs(stretch.level - following) > 5 * sample.segments.noise.sd(stretch):
                return False
    return True


def _goes_with(sample: Segmented, change: Change, whole: Change) -> bool:
    """Whether a change of an end shows only the copies that came or went with the whole chromosome."""
    model = _model_of(sample, change)
    return change.rows == model.rows and model.surrounding is None and change.direction is whole.direction


def _continues(sample: Segmented, before: Change, change: Change) -> bool:
    """Whether two changes meet at an edge, with the same copies on both sides."""
    one = _model_of(sample, before)
    other = _model_of(sample, change)
    if before.rows.stop != change.rows.start or one is other or one.zone.normal_copies != other.zone.normal_copies:
        return False
    return before.direction is change.direction and are_alike(
        _copies_changed(sample, before), _copies_changed(sample, change)
    )
