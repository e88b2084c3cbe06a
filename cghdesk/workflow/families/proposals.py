"""The inheritance that is proposed for each of a child's calls, by its parents' probes and genotypes."""

from collections.abc import Mapping

from cghdesk.interpretation.inheritance import can_be_traced, propose_inheritance, read_parent
from cghdesk.interpretation.origin import disomy_proposal, origin_of, with_origin
from cghdesk.model.calls import Call
from cghdesk.model.families import Kinship, ParentReading, ProposedInheritance, Relation
from cghdesk.model.genotypes import genotypes_at
from cghdesk.model.results import Result
from cghdesk.model.review import FindingState
from cghdesk.model.samples import Sample
from cghdesk.workflow import startup
from cghdesk.workflow.cases import LoadedCase

Proposals = dict[Call, ProposedInheritance]


def proposals_for(child: Sample, parents: Mapping[Relation, LoadedCase]) -> Proposals:
    """By the parents' ratios. A disomy is stored with the child, so it needs no parent at hand."""
    calls = [finding.call for finding in child.findings]
    proposals = {call: disomy_proposal(call.disomy) for call in calls if call.disomy}
    if not parents:
        return proposals
    readings: dict[Call, dict[Relation, ParentReading]] = {call: {} for call in filter(can_be_traced, calls)}
    for relation, parent in parents.items():
        sample = parent.case.sample
        assert parent.result is not None and child.summary is not None
        read_level = startup.measuring.level_reader(sample, parent.result)
        own_calls = [each.call for each in sample.findings if each.state is not FindingState.REJECTED]
        for call in readings:
            readings[call][relation] = read_parent(call, child.summary, read_level, own_calls)
    return proposals | {call: propose_inheritance(call, readings[call]) for call in readings}


def with_origins(
    proposals: Proposals, child: Sample, result: Result, parents: Mapping[Relation, LoadedCase]
) -> Proposals:
    """Adds whose chromosome each new change lies on, by those parents whose genotypes are known to fit."""
    fitting = child.descent.parents_with(Kinship.FITS)
    genotypes = {
        relation: genotypes_at(parent.result, result.positions)
        for relation, parent in parents.items()
        if relation in fitting and parent.result and parent.result.genotype is not None
    }
    if not genotypes:
        return proposals
    proposals = dict(proposals)
    for call in (finding.call for finding in child.findings):
        origin = origin_of(call, result, genotypes, child.descent.disomies)
        if origin and (proposal := with_origin(proposals.get(call), call, origin)):
            proposals[call] = proposal
    return proposals
