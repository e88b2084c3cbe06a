"""What a child's and its parents' genotypes show, as it is stored with the child."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from cghdesk.engine.alleles.descent import compare
from cghdesk.engine.alleles.disomy import DisomyFinder, Uniparental
from cghdesk.interpretation.imprinting import touched_imprinted_region
from cghdesk.interpretation.origin import origin_of
from cghdesk.model.alleles import MB, AlleleRules, MakeUp
from cghdesk.model.calls import Call, CallType, Direction, Disomy, Reason
from cghdesk.model.chromosomes import X, is_autosome
from cghdesk.model.families import PARENT_SEXES, Descent, Kinship, Relation
from cghdesk.model.genotypes import genotypes_at
from cghdesk.model.probes import Genotype, Integers, Positions
from cghdesk.model.results import Result, Summary
from cghdesk.model.samples import Sample
from cghdesk.workflow.cases import annotating_genome
from cghdesk.workflow.review.measuring import measurer

_LEAST_HETEROZYGOUS = 0.05  # of a disomy's markers: errors give fewer
_LEAST_DELETION_MB = 1.0  # a loss of this size is reported whatever genes it holds


def descent_of(child: Sample, result: Result, parents: Mapping[Relation, Result]) -> Descent:
    """The child and the parents must have genotypes, of one person each."""
    assert result.genotype is not None
    rules = AlleleRules.of(child.settings)
    positions = result.positions
    summary = result.summary
    # All of these have one row for each of the child's markers.
    genotypes = {relation: genotypes_at(parent, positions) for relation, parent in parents.items()}
    own = _at_two_copies(result.genotype, positions, summary)
    theirs = {
        relation: _at_two_copies(genotypes[relation], positions, parents[relation].summary) for relation in parents
    }

    comparisons = tuple(
        replace(
            compare(positions, own, theirs[relation], relation, rules), has_other_sex=_has_other_sex(parent, relation)
        )
        for relation, parent in parents.items()
    )
    if summary.make_up is MakeUp.HOMOZYGOUS and sum(each.kinship is Kinship.MISMATCH for each in comparisons) == 1:
        # Two like sets are from one parent, so the other must conflict.
        comparisons = tuple(
            replace(each, kinship=Kinship.FITS) if each.kinship is Kinship.MISMATCH else each for each in comparisons
        )
    descent = Descent(comparisons=comparisons)
    fitting = descent.parents_with(Kinship.FITS)
    if summary.make_up is MakeUp.TRIPLOID or not fitting:
        return descent

    in_doubt = any(each.has_other_sex for each in comparisons)
    found = _uniparental_stretches(result, own, {relation: theirs[relation] for relation in fitting}, rules)
    disomies = tuple(_call_of(each, child, result, rules, in_doubt) for each in found)
    if in_doubt:
        return replace(descent, disomies=disomies)
    # A parent's own deletion is not left out here, for it may be the one that was passed on.
    origins = _imprinted_origins(child, result, {relation: genotypes[relation] for relation in fitting}, disomies)
    return replace(descent, disomies=disomies, origins=tuple(origins))


def _at_two_copies(genotype: Integers, positions: Positions, summary: Summary) -> Integers:
    """Without a call where a marker is homozygous only because one allele has gone from most of the person's cells."""
    genotype = genotype.copy()
    for call in (*summary.calls, *summary.possible):
        is_in_most_cells = not call.is_mosaic or (call.mosaic_fraction or 0) > 1 / 2
        if is_in_most_cells and (call.direction is Direction.LOSS or (call.is_neutral and not call.is_run)):
            genotype[positions.within(call)] = Genotype.NO_CALL
    return genotype


def _has_other_sex(parent: Result, relation: Relation) -> bool:
    return parent.summary.pairing.sample in set(PARENT_SEXES.values()) - {PARENT_SEXES[relation]}


def _uniparental_stretches(
    result: Result, own: Integers, parents: dict[Relation, Integers], rules: AlleleRules
) -> list[Uniparental]:
    """Where the child has one parent's alleles alone, on the autosomes and on a pair of X.

    Without ratios that is also how a deletion shows, so a run of homozygosity is searched down to a deletion's size.
    """
    positions = result.positions
    summary = result.summary
    changed = {call.chrom for call in summary.calls if call.whole_chromosome and not call.is_neutral}
    has_two_x = summary.pairing.sample == "female" and X not in changed
    chromosomes = [
        rows for chrom, rows in positions.by_chromosome() if is_autosome(chrom) or (chrom == X and has_two_x)
    ]
    found = DisomyFinder(positions, own, parents, rules).find(chromosomes)
    if summary.has_ratios or rules.disomy_mb <= _LEAST_DELETION_MB:
        return found

    long_spans = [positions.span(each.rows) for each in found]
    runs = [call for call in summary.calls if call.is_run]
    for each in DisomyFinder(positions, own, parents, replace(rules, disomy_mb=_LEAST_DELETION_MB)).find(chromosomes):
        span = positions.span(each.rows)
        if any(2 * run.overlap(span) > span.size for run in runs) and not any(map(span.overlap, long_spans)):
            found.append(each)
    return found


def _imprinted_origins(
    child: Sample, result: Result, parents: Mapping[Relation, Integers], disomies: Sequence[Call]
) -> Iterator[Call]:
    """The calls over imprinted regions, each with its parent of origin where that can be told."""
    genome = annotating_genome(child)
    for call in (*result.summary.calls, *result.summary.possible):
        if touched_imprinted_region(call, genome) and (origin := origin_of(call, result, parents, disomies)):
            yield replace(call, parent_of_origin=origin.adjective)


def _call_of(found: Uniparental, child: Sample, result: Result, rules: AlleleRules, in_doubt: bool) -> Call:
    assert result.genotype is not None
    call = measurer(replace(child, descent=Descent()), result, ())(result.positions.span(found.rows), Direction.NEUTRAL)
    genotype = result.genotype[found.rows]
    has_heterodisomy = bool(np.mean(genotype[genotype != Genotype.NO_CALL] == Genotype.AB) >= _LEAST_HETEROZYGOUS)
    runs = [run for run in result.summary.calls if run.is_run and 2 * run.overlap(call) > run.size]
    isodisomic = tuple(run.region for run in runs if run.size >= rules.counted_run_mb * MB)
    if has_heterodisomy and sum(region.size for region in isodisomic) < rules.terminal_upd_mb * MB:
        isodisomic = ()  # the parent's own two chromosomes may be alike for so long
    # Nobody lives with one copy of a whole autosome, or with one set.
    needs_two = (call.whole_chromosome and is_autosome(call.chrom)) or result.summary.make_up is MakeUp.HOMOZYGOUS
    may_be_deletion = not (result.summary.has_ratios or has_heterodisomy or needs_two)
    disomy = Disomy(
        is_maternal=found.parent is Relation.MOTHER,
        markers=found.markers,
        isodisomic=isodisomic if has_heterodisomy else (call.region,),
        has_heterodisomy=has_heterodisomy,
        is_parent_in_doubt=in_doubt,
        may_be_deletion=may_be_deletion,
    )
    reason = Reason.PARENTS if found.is_sure else Reason.ONE_PARENT
    kind = CallType.LOH if may_be_deletion else CallType.UPD
    return replace(call, type=kind, minor_copies=0, disomy=disomy, confidence="high", reason=reason)
