"""What a child's and its parents' genotypes show, as it is stored with the child."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from cghdesk.engine.alleles.descent import DisomyFinder, Uniparental, compare
from cghdesk.interpretation.imprinting import touched_imprinted_region
from cghdesk.interpretation.origin import origin_of
from cghdesk.model.alleles import MB, AlleleRules, MakeUp
from cghdesk.model.calls import Call, CallType, Direction, Disomy, Reason
from cghdesk.model.chromosomes import X, is_autosome
from cghdesk.model.families import PARENT_SEXES, Descent, Kinship, Relation
from cghdesk.model.genotypes import Genotypes
from cghdesk.model.probes import Genotype, Integers
from cghdesk.model.results import Result
from cghdesk.model.samples import Sample
from cghdesk.workflow.cases import annotating_genome
from cghdesk.workflow.review.measuring import measurer

_LEAST_HETEROZYGOUS = 0.05  # of a disomy's markers: errors give fewer


def descent_of(child: Sample, result: Result, parents: Mapping[Relation, Result]) -> Descent:
    """All have genotypes, of one person each."""
    rules = AlleleRules.of(child.settings)
    summary = result.summary
    own = _genotypes_at_two_copies(result)
    at_child = {
        relation: Genotypes("", parent.positions, _genotypes_at_two_copies(parent)).at(result.positions)
        for relation, parent in parents.items()
    }
    comparisons = [
        replace(
            compare(result.positions, own, at_child[relation], relation, rules),
            has_other_sex=parent.summary.pairing.sample in set(PARENT_SEXES.values()) - {PARENT_SEXES[relation]},
        )
        for relation, parent in parents.items()
    ]
    if summary.make_up is MakeUp.HOMOZYGOUS and sum(each.kinship is Kinship.MISMATCH for each in comparisons) == 1:
        # Two like sets are from one parent, so the other must conflict.
        comparisons = [
            replace(each, kinship=Kinship.FITS) if each.kinship is Kinship.MISMATCH else each for each in comparisons
        ]
    fitting = {each.parent: at_child[each.parent] for each in comparisons if each.kinship is Kinship.FITS}
    if summary.make_up is MakeUp.TRIPLOID or not fitting:
        return Descent(comparisons=tuple(comparisons))

    changed = {call.chrom for call in summary.calls if call.whole_chromosome and not call.is_neutral}
    has_two_x = summary.pairing.sample == "female" and X not in changed
    chromosomes = [
        rows for chrom, rows in result.positions.by_chromosome() if is_autosome(chrom) or (chrom == X and has_two_x)
    ]
    in_doubt = any(each.has_other_sex for each in comparisons)
    found = DisomyFinder(result.positions, own, fitting, rules).find(chromosomes)
    disomies = tuple(_call_of(each, child, result, rules, in_doubt) for each in found)
    origins = () if in_doubt else _with_origins(child, result, {each: parents[each] for each in fitting}, disomies)
    return Descent(comparisons=tuple(comparisons), disomies=disomies, origins=tuple(origins))


def _with_origins(
    child: Sample, result: Result, parents: Mapping[Relation, Result], disomies: Sequence[Call]
) -> Iterator[Call]:
    """The calls over imprinted regions. A parent's own deletion is not left out, for it may be the one passed on."""
    genome = annotating_genome(child)
    calls = [each for each in (*result.summary.calls, *result.summary.possible) if not each.is_run]
    imprinted = [call for call in calls if touched_imprinted_region(call, genome)]
    genotypes = {
        relation: Genotypes("", parent.positions, parent.genotype).at(result.positions)
        for relation, parent in parents.items()
        if imprinted and parent.genotype is not None
    }
    for call in imprinted:
        if origin := origin_of(call, result, genotypes, disomies):
            yield replace(call, parent_of_origin=origin.adjective)


def _genotypes_at_two_copies(result: Result) -> Integers:
    """Where a copy is lost, or one allele has gone from most cells, a marker is homozygous for that reason."""
    assert result.genotype is not None
    genotype = result.genotype.copy()
    for call in (*result.summary.calls, *result.summary.possible):
        is_plain = not call.is_mosaic or (call.mosaic_fraction or 0) > 1 / 2
        if is_plain and (call.direction is Direction.LOSS or (call.is_neutral and not call.is_run)):
            genotype[result.positions.within(call)] = Genotype.NO_CALL
    return genotype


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
