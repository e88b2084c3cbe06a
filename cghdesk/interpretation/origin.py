"""Whose chromosome a new change lies on, by the child's alleles and the parents' genotypes."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from cghdesk.model.calls import Call, Direction, Disomy, disomy_code
from cghdesk.model.families import PARENTS, ParentOfOrigin, ProposedInheritance, Relation
from cghdesk.model.probes import Floats, Genotype, Integers
from cghdesk.model.results import Result

_LEAST_LEAD = 4  # markers
_MOST_AGAINST = 0.1  # of the markers, unless they are so many that a slight lean is sure
_SURE_Z = 5.0
_TWO_ALLELES = (0.08, 0.92)  # shares
_ONE_ALLELE_FROM = 0.8  # of the cells have lost the other
_LEAST_WITH_ONE_PARENT = 40  # heterozygous markers of that parent: half as many would conflict if its copy were lost


def disomy_proposal(disomy: Disomy) -> ProposedInheritance:
    reason = f"{disomy.label.capitalize()}, by {disomy.markers:,} markers."
    if disomy.may_be_deletion:
        reason = f"It lacks {disomy.missing}, by {disomy.markers:,} markers. A deletion would, and so would a disomy."
        return ProposedInheritance(code="", reason=reason, readings={})
    if disomy.is_parent_in_doubt:
        reason += " The parent is that of the pedigree, but the sexes of the parents' samples contradict it."
    return ProposedInheritance(code=disomy_code(disomy.is_maternal), reason=reason, readings={})


def with_origin(proposal: ProposedInheritance | None, call: Call, origin: ParentOfOrigin) -> ProposedInheritance | None:
    """None where the alleles add nothing."""
    if proposal is not None and proposal.code not in ("", "dn"):
        return None
    evidence = f"by {origin.markers:,} markers against {origin.against:,}"
    if call.is_neutral:
        code = disomy_code(origin.parent is Relation.MOTHER) if call.minor_copies == 0 else ""
        reason = f"The {origin.adjective} alleles are in excess, {evidence}."
        return ProposedInheritance(code=code, reason=reason, readings={}, origin=origin)
    if proposal is None:
        return None
    which = "lost" if call.direction is Direction.LOSS else "extra"
    reason = f"The {which} copy is {origin.adjective}, {evidence}. {proposal.reason}"
    return replace(proposal, reason=reason, origin=origin)


def origin_of(
    call: Call, result: Result, parents: Mapping[Relation, Integers], disomies: Sequence[Call]
) -> ParentOfOrigin | None:
    """`parents` hold their genotypes at each of the child's markers.

    Within a disomy, one parent's alleles are missing whichever copy has changed, so they tell nothing.
    """
    assert result.genotype is not None
    has_two_copies = call.normal_copies == 2 and call.copy_number in (1, 2, 3) and not call.to_normal
    if call.is_run or not has_two_copies or any(2 * call.overlap(each) > call.size for each in disomies):
        return None
    rows = result.positions.within(call)
    theirs = {relation: genotype[rows] for relation, genotype in parents.items()}
    is_loss = call.direction is Direction.LOSS
    if is_loss and (call.mosaic_fraction or 1) >= _ONE_ALLELE_FROM:
        votes = _votes_for_lost(result.genotype[rows], theirs)
    elif result.allele_share is not None:
        votes = _votes_for_excess(result.allele_share[rows], theirs, call.direction is Direction.GAIN)
        votes = votes[::-1] if is_loss else votes
    else:
        return None
    most, against = sorted(votes, reverse=True)
    # An extra copy from the absent parent may have either of its alleles, which splits the votes.
    may_lean = len(parents) == 2 or call.direction is not Direction.GAIN
    is_sure = against <= _MOST_AGAINST * most or (may_lean and most - against >= _SURE_Z * math.sqrt(most + against))
    if most - against < _LEAST_LEAD or not is_sure:
        return None
    return ParentOfOrigin(parent=PARENTS[votes.index(most)], markers=most, against=against)


def _votes_for_lost(child: Integers, parents: Mapping[Relation, Integers]) -> list[int]:
    """For the mother and the father: the markers at which the child's only allele is not that parent's."""
    is_single = np.isin(child, (Genotype.AA, Genotype.BB))
    votes = {relation: int(np.sum(is_single & (theirs == 2 - child))) for relation, theirs in parents.items()}
    if len(parents) == 1:
        ((relation, theirs),) = parents.items()
        heterozygous = np.sum(theirs == Genotype.AB)
        if heterozygous >= _LEAST_WITH_ONE_PARENT and votes[relation] <= _MOST_AGAINST * heterozygous / 2:
            agreeing = int(np.sum(is_single & (theirs == child)))
            return [votes.get(parent, agreeing) for parent in PARENTS]
    return [votes.get(parent, 0) for parent in PARENTS]


def _votes_for_excess(share: Floats, parents: Mapping[Relation, Integers], is_gain: bool) -> list[int]:
    """For the mother and the father: the heterozygous markers at which that parent's allele is the commoner."""
    unknown = np.full(len(share), Genotype.NO_CALL)
    mother, father = (parents.get(parent, unknown) for parent in PARENTS)
    combine = np.logical_and if is_gain and len(parents) == 2 else np.logical_or
    b_is_maternal = combine(mother == Genotype.BB, father == Genotype.AA)
    a_is_maternal = combine(mother == Genotype.AA, father == Genotype.BB)
    telling = (share > _TWO_ALLELES[0]) & (share < _TWO_ALLELES[1]) & (b_is_maternal != a_is_maternal)
    maternal = int(np.sum(telling & ((share > 0.5) == b_is_maternal)))
    return [maternal, int(telling.sum()) - maternal]
