"""The ACMG/ClinGen 2020 worksheet for one constitutional call: proposals, the analyst's evidence, and the total.

Points are whole hundredths. The analyst's evidence maps codes to points, and overrules what is proposed.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from cghdesk.genome.build import Genome
from cghdesk.interpretation.acmg_codes import CAPS, CODES, Code, class_of
from cghdesk.interpretation.acmg_proposals import Certainty, Proposal, propose_from_genome, propose_from_inheritance
from cghdesk.interpretation.carriers import X_CARRIER_CAUTION, may_be_carried_on_x
from cghdesk.interpretation.dosage import RECESSIVE, clingen_genes
from cghdesk.interpretation.syndromes import Penetrance, syndromes_of
from cghdesk.model.calls import Call, CallType, Direction
from cghdesk.model.review import Assessment
from cghdesk.model.words import first_few

MAX_RECESSIVE_GENES_NAMED = 10

_DOSAGE_TABLES = {
    "genes": "genes",
    "clingen_genes": "ClinGen dosage genes",
    "clingen_regions": "ClinGen dosage regions",
}
# Of each group at most one code applies. The analyst's choice of one displaces a proposal of another.
_SHARED_GROUPS = (
    ("1A", "1B"),
    ("3A", "3B", "3C"),
    ("4F", "4G", "4H"),
    ("5A", "5B", "5C", "5D", "5E", "5F", "5G", "5H"),
)
_EXCLUSIVE_GROUPS = {
    # A loss can end in two genes, but that does not make it twice as harmful.
    Direction.LOSS: (*_SHARED_GROUPS, ("2C-1", "2C-2", "2D-1", "2D-2", "2D-3", "2D-4", "2E"), ("2F", "2G")),
    Direction.GAIN: (*_SHARED_GROUPS, ("2C", "2D", "2E", "2F", "2G"), ("2I", "2J", "2K")),
}
_NOT_SCORED = "An aneuploidy is named, not scored: the standard is for parts of chromosomes."


@dataclass(frozen=True, kw_only=True)
class WorksheetLine(Code):
    """A code on the worksheet of one call."""

    proposed: int | None  # None where no points are proposed
    reason: str
    question: bool  # the reason asks something that the analyst has not yet answered
    awarded: int  # what counts, before the caps
    by_analyst: bool
    displaced: bool  # the analyst has chosen a code that excludes it


@dataclass(frozen=True, kw_only=True)
class Worksheet:
    lines: tuple[WorksheetLine, ...]  # none for an aneuploidy
    total: int  # after the caps
    classification: str  # one of CLASSES; empty without dosage data
    provisional: bool
    outdated_total: int | None  # the total that the analyst confirmed, if the dosage tables now give another
    notes: tuple[str, ...]

    def line(self, code: str) -> WorksheetLine:
        return next(line for line in self.lines if line.code == code)


def worksheet(call: Call, genome: Genome | None, assessment: Assessment) -> Worksheet:
    if call.whole_chromosome:
        return Worksheet(
            lines=(), total=0, classification="", provisional=True, outdated_total=None, notes=(_NOT_SCORED,)
        )
    lines = _lines(call, genome, assessment)
    total, scoring_notes = _total(lines, call.direction)
    missing_tables = [title for table, title in _DOSAGE_TABLES.items() if genome is None or not genome.has(table)]

    notes = []
    if missing_tables:
        notes.append(
            "No class is proposed, because the dosage data are not installed for this genome: "
            f"{', '.join(missing_tables)}. Install them in the genome manager."
        )
    notes += scoring_notes
    if unknown_codes := sorted(set(assessment.evidence) - {line.code for line in lines}):
        notes.append(f"Not counted, as this direction has no such code: {', '.join(unknown_codes)}.")
    notes += _cautions(call, genome)
    has_changed = assessment.confirmed and assessment.confirmed_total != total
    outdated_total = assessment.confirmed_total if has_changed else None
    return Worksheet(
        lines=lines,
        total=total,
        classification="" if missing_tables else class_of(total),
        provisional=not assessment.confirmed or outdated_total is not None,
        outdated_total=outdated_total,
        notes=tuple(notes),
    )


def is_ticked(line: WorksheetLine, evidence: Mapping[str, int]) -> bool:
    """Whether a code applies to the call. The line must be from the worksheet of this evidence."""
    if line.by_analyst:
        # A score of 0 declines a code, unless 0 is what the code is usually worth.
        return evidence[line.code] != 0 or not (line.proposed or line.default)
    return line.proposed is not None and not line.displaced


def evidence_after_tick(
    line: WorksheetLine, evidence: Mapping[str, int], ticked: bool, direction: Direction
) -> dict[str, int]:
    """Ticking a code awards its usual points and unticks those that it excludes. Unticking takes the score away.

    Proposed points would then come back, so a proposal is declined by scoring it 0.
    """
    new_evidence = {code: points for code, points in evidence.items() if code != line.code}
    if ticked:
        excluded = {code for group in _EXCLUSIVE_GROUPS[direction] if line.code in group for code in group}
        new_evidence = {code: points for code, points in new_evidence.items() if code not in excluded}
        new_evidence[line.code] = line.default if line.proposed is None else line.proposed
    elif line.proposed:
        new_evidence[line.code] = 0
    return new_evidence


def applied_codes_text(sheet: Worksheet, evidence: Mapping[str, int]) -> str:
    """1A 0.00, 2A 1.00, 3C 0.90."""
    return ", ".join(f"{line.code} {points_text(line.awarded)}" for line in sheet.lines if is_ticked(line, evidence))


def score_text(sheet: Worksheet) -> str:
    if not sheet.lines:
        return "Not scored"
    total = f"ACMG/ClinGen total {points_text(sheet.total)}"
    if sheet.outdated_total is not None:
        return f"{total}, not confirmed. The analyst confirmed {points_text(sheet.outdated_total)}, with other tables."
    if not sheet.classification:
        return f"{total}. No class is proposed."
    if sheet.provisional:
        return f"{total}: {sheet.classification} (provisional)"
    return f"{total}: {sheet.classification}"


def points_text(hundredths: int) -> str:
    return f"{hundredths / 100:.2f}"


def _lines(call: Call, genome: Genome | None, assessment: Assessment) -> tuple[WorksheetLine, ...]:
    proposals = propose_from_genome(call, genome) if genome else []
    proposals += propose_from_inheritance(assessment.inheritance)
    displaced_codes = _displaced_codes(call.direction, assessment.evidence)
    lines = []
    for code in CODES[call.direction]:
        own_proposals = [proposal for proposal in proposals if proposal.code == code.code]
        lines.append(_line(code, own_proposals, assessment, is_displaced=code.code in displaced_codes))
    return tuple(lines)


def _displaced_codes(direction: Direction, evidence: Mapping[str, int]) -> set[str]:
    """The codes of each exclusive group from which the analyst has chosen."""
    chosen = {code.code for code in CODES[direction] if _is_chosen(code, evidence)}
    return {code for group in _EXCLUSIVE_GROUPS[direction] if chosen.intersection(group) for code in group}


def _is_chosen(code: Code, evidence: Mapping[str, int]) -> bool:
    """A score of 0 withdraws a code, except codes always worth 0."""
    if code.code not in evidence:
        return False
    return evidence[code.code] != 0 or code.low == code.high == 0


def _line(code: Code, proposals: Sequence[Proposal], assessment: Assessment, is_displaced: bool) -> WorksheetLine:
    """Of several proposals for one code, the most certain counts."""
    certainties = {proposal.certainty for proposal in proposals}
    has_proposed_points = Certainty.DECIDED in certainties or Certainty.CHECK in certainties
    asks_analyst = bool(proposals) and Certainty.DECIDED not in certainties

    proposed = max((proposal.points for proposal in proposals if proposal.points), default=code.default)
    score = assessment.evidence.get(code.code)
    if score is None:
        awarded = proposed if has_proposed_points and not is_displaced else 0
    elif score == 0:
        awarded = 0  # withdrawn, even where the code's range starts above 0
    else:
        awarded = min(max(score, code.low), code.high)
    is_answered = score is not None or is_displaced or assessment.confirmed
    return WorksheetLine(
        **vars(code),
        proposed=proposed if has_proposed_points else None,
        reason=" ".join(proposal.reason for proposal in proposals),
        question=asks_analyst and not is_answered,
        awarded=awarded,
        by_analyst=score is not None,
        displaced=is_displaced and score is None,
    )


def _total(lines: Sequence[WorksheetLine], direction: Direction) -> tuple[int, list[str]]:
    """The sum of the points within the standard's limits, and a note for each limit that lowered or raised it."""
    points = {line.code: line.awarded for line in lines}
    notes = []

    for group in _EXCLUSIVE_GROUPS[direction]:
        scored = sorted((code for code in group if points[code]), key=lambda code: points[code], reverse=True)
        if len(scored) > 1:
            points |= dict.fromkeys(scored[1:], 0)
            notes.append(f"Of {' and '.join(scored)}, only the strongest counts.")

    total = sum(points.values())
    for cap in CAPS:
        subtotal = sum(value for code, value in points.items() if code.startswith(cap.prefixes))
        capped = min(max(subtotal, cap.low), cap.high)
        if capped != subtotal:
            total += capped - subtotal
            notes.append(f"{cap.name}: {points_text(subtotal)} counts as {points_text(capped)}, which is the limit.")
    return total, notes


def _cautions(call: Call, genome: Genome | None) -> Iterator[str]:
    """What the points do not tell about this call."""
    if call.type in (CallType.HOMOZYGOUS_LOSS, CallType.AMPLIFICATION) or call.mosaic_fraction is not None:
        yield "The standard is written for the loss or gain of one copy in every cell."
    if call.to_normal:
        yield "It lies within a larger change, and brings the copies back to normal. Dosage scores may not apply."
    if genome is None:
        return
    for syndrome in syndromes_of(call, genome)[:1]:
        if syndrome.penetrance and syndrome.penetrance is not Penetrance.HIGH:
            yield syndrome.penetrance.sentence
    if may_be_carried_on_x(call, genome):
        yield X_CARRIER_CAUTION
    if call.direction is Direction.LOSS:
        symbols = [gene.name for gene in clingen_genes(call, genome, Direction.LOSS, RECESSIVE)]
        if symbols:
            yield f"Genes of recessive disease, which earn no points: {first_few(symbols, MAX_RECESSIVE_GENES_NAMED)}."
