"""What several calls mean together, or one means for the family. An array can only suggest a rearrangement."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from itertools import combinations

from cghdesk.genome.build import Genome
from cghdesk.interpretation.annotation import euchromatin_of, is_x_linked
from cghdesk.interpretation.carriers import carried_genes
from cghdesk.interpretation.dosage import MIN_COVERAGE
from cghdesk.model.calls import Call, Direction
from cghdesk.model.chromosomes import short
from cghdesk.model.presets import SampleKind
from cghdesk.model.regions import Region
from cghdesk.model.samples import Sample
from cghdesk.model.words import first_few

_NEAR_TELOMERE = 1_000_000  # bases. Probes there are few, and lie in variable repeats.
_LEAST_TERMINAL_SIZE = 500_000  # smaller changes at the ends are frequent in healthy people
_MOST_TERMINAL_CALLS = 4  # with more, any pairing would be a guess
_NAMED_GENES = 6


class PatternKind(StrEnum):
    TRANSLOCATION = auto()
    RECOMBINANT = auto()
    RING = auto()
    ISOCHROMOSOME = auto()
    CARRIER = auto()
    TUMOUR = auto()
    CHROMOTHRIPSIS = auto()


@dataclass(frozen=True)
class Pattern:
    kind: PatternKind
    title: str
    explanation: str
    calls: tuple[Call, ...]


def rearrangements_of(sample: Sample, genome: Genome | None) -> list[Pattern]:
    """Among the calls that are reportable or to review."""
    if genome is None or not genome.has("cytobands"):
        return []
    calls = [finding.call for finding in sample.findings if finding.is_called and not finding.group.is_settled]
    calls = [call for call in calls if not call.is_neutral]
    if sample.summary and sample.summary.segregation and sample.summary.is_unbalanced:  # nothing is left to guess
        translocated = {segment.chrom for segment in sample.summary.segregation.segments}
        calls = [call for call in calls if call.chrom not in translocated]
    patterns = list(_isochromosomes(calls, genome))
    if sample.kind is not SampleKind.TUMOUR:
        explained = {call for pattern in patterns for call in pattern.calls}
        patterns += _terminal_patterns([call for call in calls if call not in explained], genome)
    return patterns


def _isochromosomes(calls: Sequence[Call], genome: Genome) -> Iterator[Pattern]:
    """One arm is gained and the other lost, or one arm has two copies more."""
    for chrom in dict.fromkeys(call.chrom for call in calls):
        own = [call for call in calls if call.chrom == chrom]
        by_arm = {arm: _call_over(euchromatin_of(chrom, arm, genome), own) for arm in "pq"}
        for arm, other_arm in ("pq", "qp"):
            gain, other = by_arm[arm], by_arm[other_arm]
            if gain is None or gain.direction is not Direction.GAIN or gain.to_normal or gain is other:
                continue
            name = f"i({short(chrom)}{arm})"
            advice = "A karyotype or FISH can confirm it."
            if other and other.direction is Direction.LOSS and not other.to_normal:
                explanation = f"The gain of one arm with the loss of the other suggests {name}. {advice}"
                yield Pattern(PatternKind.ISOCHROMOSOME, f"Possible isochromosome {name}", explanation, (gain, other))
            elif other is None and gain.copy_number == (gain.normal_copies or 0) + 2 and not gain.whole_chromosome:
                explanation = f"Two extra copies of one arm suggest an additional {name}. {advice}"
                yield Pattern(PatternKind.ISOCHROMOSOME, f"Possible isochromosome {name}", explanation, (gain,))


def _call_over(arm: Region | None, calls: Sequence[Call]) -> Call | None:
    """The narrowest call that covers most of an arm, which gives its copies."""
    covering = [call for call in calls if arm and call.overlap(arm) >= MIN_COVERAGE * arm.size]
    return min(covering, key=lambda call: call.size, default=None)


def terminal_arm(call: Call, genome: Genome) -> str:
    """p or q, for a call that reaches that end of its chromosome; otherwise empty."""
    if call.whole_chromosome or call.to_normal or call.size < _LEAST_TERMINAL_SIZE:
        return ""
    if call.outer_end >= genome.lengths.get(call.chrom, 0) - _NEAR_TELOMERE:
        return "q"
    # The first probe of an acrocentric chromosome lies beside its centromere.
    has_short_arm = euchromatin_of(call.chrom, "p", genome) is not None
    return "p" if call.outer_start <= _NEAR_TELOMERE and has_short_arm else ""


def _terminal_patterns(calls: Sequence[Call], genome: Genome) -> Iterator[Pattern]:
    ends = {call: f"{short(call.chrom)}{arm}" for call in calls if (arm := terminal_arm(call, genome))}
    if len(ends) > _MOST_TERMINAL_CALLS:
        return
    for pair in combinations(ends, 2):
        loss, other = sorted(pair, key=lambda call: call.direction is Direction.GAIN)
        if loss.direction is Direction.GAIN or ends[loss] == ends[other]:
            continue
        if other.direction is Direction.GAIN and loss.chrom != other.chrom:
            explanation = (
                f"A terminal loss of {ends[loss]} with a terminal gain of {ends[other]} suggests an unbalanced "
                f"translocation, with a derivative chromosome {short(loss.chrom)}. A parent may carry the balanced "
                "form, which needs a karyotype or FISH to be seen."
            )
            yield Pattern(PatternKind.TRANSLOCATION, "Possible unbalanced translocation", explanation, pair)
        elif other.direction is Direction.GAIN:
            explanation = (
                f"A terminal loss of {ends[loss]} with a terminal gain of {ends[other]} suggests a recombinant "
                "chromosome. A parent may carry a pericentric inversion, which needs a karyotype or FISH to be seen."
            )
            yield Pattern(PatternKind.RECOMBINANT, "Possible recombinant chromosome", explanation, pair)
        elif loss.chrom == other.chrom:
            explanation = f"The loss of both ends suggests a ring chromosome {short(loss.chrom)}. A karyotype can tell."
            yield Pattern(PatternKind.RING, "Possible ring chromosome", explanation, pair)


def carrier_status(call: Call, genome: Genome) -> Pattern | None:
    """For the loss of exons from one of two copies of a gene of recessive disease."""
    symbols = carried_genes(call, genome)
    if not symbols:
        return None
    genes = first_few(symbols, _NAMED_GENES)
    if is_x_linked(call, genome):
        explanation = f"One copy of {genes} is affected. She is a carrier of X-linked disease, and may have symptoms."
    else:
        explanation = (
            f"One copy of {genes} is affected, so the patient is a carrier of recessive disease. "
            "A variant in the other copy, which an array may not see, would cause the disease."
        )
    return Pattern(PatternKind.CARRIER, "Carrier status", explanation, (call,))
