"""The ACMG/ClinGen codes that coordinates can decide, and those that they can only put to the analyst.

As in the standard, HI stands for haploinsufficient.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum

from cghdesk.genome.build import Genome
from cghdesk.interpretation.acmg_codes import MIN_GENES_FOR_3B, MIN_GENES_FOR_3C
from cghdesk.interpretation.annotation import genes_in, population_frequency
from cghdesk.interpretation.dosage import (
    BENIGN,
    ESTABLISHED,
    ClinGenEntry,
    clingen_genes,
    clingen_regions,
    covers_most,
    cut_hi_genes,
    regions_and_genes,
)
from cghdesk.interpretation.genes import gene_index
from cghdesk.interpretation.syndromes import Penetrance, syndrome_of
from cghdesk.interpretation.transcripts import Transcript, cut_genes, main_transcript
from cghdesk.model.calls import Call, CallType, Direction
from cghdesk.model.review import INHERITANCE
from cghdesk.model.words import counted

COMMON_FREQUENCY = 0.01  # the standard's limit for a common variant
MIN_BENIGN_SHARE = 0.5  # a gain far larger than a benign one learns nothing from it, even in a gene desert
MAX_NAMES_IN_REASON = 4
_PVS1_POINTS = 90

# From the closest match with a benign region to the loosest.
_BENIGN_CODES = ("2C", "2D", "2F", "2E", "2G")
_BENIGN_CODES_WITHOUT_POINTS = ("2E", "2G")


class Certainty(StrEnum):
    """How far the data decide a code."""

    DECIDED = "decided"  # it gets its default points
    CHECK = "check"  # it gets them, and the analyst is asked
    OPEN = "open"  # it gets none until the analyst answers


@dataclass(frozen=True)
class Proposal:
    code: str
    reason: str
    certainty: Certainty = Certainty.DECIDED
    points: int | None = None  # in place of the code's default


def propose_from_genome(call: Call, genome: Genome) -> list[Proposal]:
    """Sections 1 to 3, and 4O. A code may come more than once."""
    proposals: list[Proposal] = []
    if genome.has("genes"):
        gene_count = len(genes_in(call, genome))
        proposals.append(_genomic_content(call, genome, gene_count))
        proposals.append(_number_of_genes(call.direction, gene_count))
    proposals += _established_overlap(call, genome)
    if call.direction is Direction.LOSS:
        proposals += _hi_genes_cut_by_loss(call, genome)
        proposals += _predicted_hi_genes(call, genome)
    elif call.direction is Direction.GAIN:
        proposals += _genes_met_by_gain(call, genome)
    proposals += _benign_evidence(call, genome)
    return proposals


def propose_from_inheritance(inheritance: str) -> list[Proposal]:
    """Section 5. Its points depend on phenotypes, which only the analyst knows."""
    if inheritance in ("", "c"):  # "constitutional" names no parent
        return [Proposal("5F", "No inheritance has been entered.")]
    if inheritance == "dn":
        return [Proposal("5A", "Entered as de novo. Score it by how specific the phenotype is.", Certainty.OPEN)]
    reason = f"Entered as {INHERITANCE[inheritance]}. Is the parent affected?"
    return [Proposal(code, reason, Certainty.OPEN) for code in ("5B", "5C", "5D")]


def _genomic_content(call: Call, genome: Genome, gene_count: int) -> Proposal:
    """1A or 1B."""
    if gene_count:
        return Proposal("1A", _gene_count_text(gene_count))
    if established := regions_and_genes(call, genome, call.direction, ESTABLISHED):
        return Proposal("1A", f"Overlaps {_entries_text(established)}.")
    if nearby := genes_in(call.outer, genome):
        reason = f"No coding gene under the probes, but the outer limits reach {_names_text(nearby)}."
        return Proposal("1B", reason, Certainty.CHECK)
    return Proposal("1B", "No coding gene. Non-coding and regulatory elements were not looked for.")


def _number_of_genes(direction: Direction, gene_count: int) -> Proposal:
    """3A to 3C."""
    reason = _gene_count_text(gene_count)
    if gene_count < MIN_GENES_FOR_3B[direction]:
        return Proposal("3A", reason)
    code = "3B" if gene_count < MIN_GENES_FOR_3C[direction] else "3C"
    return Proposal(code, f"{reason} Count a cluster of one gene family as one.", Certainty.CHECK)


def _established_overlap(call: Call, genome: Genome) -> Iterator[Proposal]:
    """2A and 2B. Recurrent breakpoints lie in repeats that have no probes, so the outer limits are tried too."""
    nearby = regions_and_genes(call.outer, genome, call.direction, ESTABLISHED)
    established = [entry for entry in nearby if not call.spares(entry)]
    of_low_penetrance = [
        entry for entry in established if syndrome_of(entry, call.direction).penetrance is Penetrance.LOW
    ]
    established = [entry for entry in established if entry not in of_low_penetrance]
    if met := [entry for entry in of_low_penetrance if call.overlap(entry)]:
        reason = f"{_entries_text(met)} is established, but its penetrance is low. Award 2A by your own policy."
        yield Proposal("2A", reason, Certainty.OPEN)
    if covered := [entry for entry in established if call.changed_bases(entry) == entry.size]:
        yield Proposal("2A", f"Covers {_entries_text(covered)}.")
        return

    within_outer_limits = [entry for entry in established if call.outer.contains(entry)]
    if mostly_covered := [entry for entry in within_outer_limits if covers_most(call, entry)]:
        reason = f"The probes cover most of {_entries_text(mostly_covered)}, and only the outer limits cover all of it."
        yield Proposal("2A", f"{reason} Is it covered?", Certainty.CHECK)
        return

    if within_outer_limits:
        reason = f"Only the outer limits cover {_entries_text(within_outer_limits)}. Is it covered?"
        yield Proposal("2A", reason, Certainty.OPEN)
    touched = clingen_regions(call, genome, call.direction, ESTABLISHED)
    if partly_covered := [region for region in touched if region not in of_low_penetrance]:
        reason = f"Covers part of {_entries_text(partly_covered)}. If its critical part is covered, award 2A."
        yield Proposal("2B", reason, Certainty.CHECK)


def _hi_genes_cut_by_loss(call: Call, genome: Genome) -> Iterator[Proposal]:
    for gene in cut_hi_genes(call, genome):
        transcript = main_transcript(gene.name, call, genome)
        if transcript and transcript.exons_in(call):
            yield _loss_of_exons(call, transcript)
        else:
            reason = f"Takes part of {gene.name}, but no exon of its main transcript that is known here."
            yield Proposal("2E", reason, Certainty.OPEN)


def _loss_of_exons(call: Call, transcript: Transcript) -> Proposal:
    """2C to 2E, by the part of an HI gene's transcript that a loss takes."""
    lost_exons = transcript.exons_in(call)
    # A gene's outermost probe seldom lies at its very end, so an end exon counts unless a normal probe spares its rest.
    takes_five_prime_end = lost_exons[0] == 1 and transcript.five_prime_end_in(call.outer)
    takes_three_prime_end = lost_exons[-1] == len(transcript.exons) and transcript.three_prime_end_in(call.outer)
    if takes_five_prime_end and takes_three_prime_end:
        return Proposal("2A", f"Covers every exon of the main transcript, {transcript.label}.", Certainty.CHECK)

    span = f"exon {lost_exons[0]}" if len(lost_exons) == 1 else f"exons {lost_exons[0]} to {lost_exons[-1]}"
    reason = f"Takes {span} of the {len(transcript.exons)} in {transcript.label}."
    takes_coding_sequence = transcript.has_coding_sequence_in(call)
    if takes_five_prime_end:
        return Proposal("2C-1" if takes_coding_sequence else "2C-2", reason, Certainty.CHECK)
    if not takes_three_prime_end and _leads_to_decay(call, transcript):
        reason += " That shifts the frame, and decay is expected: PVS1. Are these exons in the transcripts that matter?"
        return Proposal("2E", reason, Certainty.CHECK, points=_PVS1_POINTS)
    if not takes_three_prime_end:
        return Proposal("2E", f"{reason} Score it by the strength of PVS1.", Certainty.OPEN)
    if not takes_coding_sequence:
        return Proposal("2D-1", reason, Certainty.CHECK)
    if len(lost_exons) == 1:
        return Proposal("2D-3", f"{reason} If pathogenic variants are known there, use 2D-2.", Certainty.CHECK)
    return Proposal("2D-4", reason, Certainty.CHECK)


def _leads_to_decay(call: Call, transcript: Transcript) -> bool:
    """Whether a loss surely shifts the frame early. A stop in the last two exons may escape nonsense-mediated decay."""
    lost = transcript.exons_in(call)
    coding = transcript.coding_exons
    is_early = coding[0] < lost[0] and lost[-1] < coding[-1] - 2
    is_of_these_exons = transcript.exons_within_reach(call) == lost and not transcript.is_exon_cut_by(call)
    return is_early and is_of_these_exons and transcript.shifts_frame(lost)


def _predicted_hi_genes(call: Call, genome: Genome) -> Iterator[Proposal]:
    """2H of a loss. Predictions matter only where nothing is established."""
    if regions_and_genes(call, genome, Direction.LOSS, ESTABLISHED):
        return
    if symbols := [symbol for symbol in genes_in(call, genome) if gene_index(genome).gene(symbol).is_constrained]:
        reason = f"gnomAD's pLI and LOEUF, which count as one predictor, mark {_names_text(symbols)}."
        yield Proposal("2H", f"{reason} Does a second predictor agree?", Certainty.OPEN)


def _genes_met_by_gain(call: Call, genome: Genome) -> Iterator[Proposal]:
    """2H to 2L of a gain, which can disrupt a gene that it ends in."""
    hi_genes = clingen_genes(call, genome, Direction.LOSS, ESTABLISHED)
    if whole_genes := [gene for gene in hi_genes if call.contains(gene)]:
        yield Proposal("2H", f"Contains {_entries_text(whole_genes)}.")
    for gene in cut_hi_genes(call, genome):
        if gene.contains(call):
            yield Proposal("2I", f"Lies inside {gene.name}. Score it by the strength of PVS1.", Certainty.OPEN)
        else:
            reason = f"One end lies in {gene.name}. If the phenotype fits closely, use 2K."
            yield Proposal("2J", reason, Certainty.CHECK)
    if other_genes := sorted(set(cut_genes(call, genome)) - {gene.name for gene in hi_genes}):
        yield Proposal("2L", f"An end lies in {_names_text(other_genes)}, which ClinGen has not established as HI.")


def _benign_evidence(call: Call, genome: Genome) -> Iterator[Proposal]:
    """Overlap with benign regions and common variants. Where it may mislead, its points are left to the analyst."""
    doubt = _doubt_about_benign_evidence(call, genome)
    for proposal in (*_closest_benign_match(call, genome), *_common_variant(call, genome)):
        if doubt and proposal.code not in _BENIGN_CODES_WITHOUT_POINTS:
            yield Proposal(proposal.code, f"{proposal.reason} No points are proposed, as {doubt}.", Certainty.OPEN)
        else:
            yield proposal


def _doubt_about_benign_evidence(call: Call, genome: Genome) -> str:
    """Empty where there is none."""
    if regions_and_genes(call, genome, call.direction, ESTABLISHED) or cut_hi_genes(call, genome):
        return "it overlaps an established dosage-sensitive gene or region"
    # Variation that is harmless in one copy says nothing about none, or about many.
    if call.type in (CallType.HOMOZYGOUS_LOSS, CallType.AMPLIFICATION) or call.copy_number == 0:
        return "the population data are for a change of one copy"
    return ""


def _closest_benign_match(call: Call, genome: Genome) -> Iterator[Proposal]:
    benign_entries = regions_and_genes(call, genome, call.direction, BENIGN)
    matches = []
    if call.direction is Direction.LOSS:
        matches = [_match_benign_loss(call, benign) for benign in benign_entries]
    elif call.direction is Direction.GAIN:
        matches = [_match_benign_gain(call, benign, genome) for benign in benign_entries]
    if matches:
        yield min(matches, key=lambda match: _BENIGN_CODES.index(match.code))


def _match_benign_loss(call: Call, benign: ClinGenEntry) -> Proposal:
    if benign.contains(call):
        return Proposal("2F", f"Lies inside {benign.name}.")
    return Proposal("2G", f"Overlaps {benign.name}.")


def _match_benign_gain(call: Call, benign: ClinGenEntry, genome: Genome) -> Proposal:
    genes = set(genes_in(call, genome))
    has_same_genes = genes == set(genes_in(benign, genome))
    if benign.contains(call):
        reason = f"Lies inside {benign.name}."
        if newly_cut := sorted(set(cut_genes(call, genome)) - set(cut_genes(benign, genome))):
            return Proposal("2E", f"{reason} An end lies in {_names_text(newly_cut)}.")
        return Proposal("2C" if genes and has_same_genes else "2D", reason)
    if call.contains(benign) and has_same_genes and benign.size >= MIN_BENIGN_SHARE * call.size:
        return Proposal("2F", f"Contains {benign.name}, and no further coding gene.")
    return Proposal("2G", f"Overlaps {benign.name}.")


def _common_variant(call: Call, genome: Genome) -> Iterator[Proposal]:
    frequency = population_frequency(call, genome)
    if frequency is not None and frequency >= COMMON_FREQUENCY:
        yield Proposal("4O", f"A variant with a frequency of {frequency:.1%} covers most of it.", Certainty.CHECK)


def _gene_count_text(count: int) -> str:
    return f"{counted(count, 'coding gene')}."


def _entries_text(entries: Iterable[ClinGenEntry]) -> str:
    return _names_text(entry.name for entry in entries)


def _names_text(names: Iterable[str]) -> str:
    """A; B; C; D and 2 more. The names of ClinGen's regions have commas of their own."""
    unique = list(dict.fromkeys(names))
    text = "; ".join(unique[:MAX_NAMES_IN_REASON])
    if len(unique) > MAX_NAMES_IN_REASON:
        text += f" and {len(unique) - MAX_NAMES_IN_REASON} more"
    return text
