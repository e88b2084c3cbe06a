"""The ACMG/ClinGen 2020 worksheet for one constitutional call: proposals, the analyst's evidence, and the total."""

from dataclasses import dataclass

from cghdesk.genome.build import Genome
from cghdesk.interpretation.acmg_codes import CAPS, GAIN, LOSS, Code, class_of
from cghdesk.interpretation.acmg_proposals import Proposal, propose
from cghdesk.interpretation.annotation import RECESSIVE, curated
from cghdesk.model.calls import Call
from cghdesk.model.chromosomes import X
from cghdesk.model.review import INHERITANCE, Assessment

_NEEDED = {"genes": "genes", "clingen_genes": "ClinGen dosage genes", "clingen_regions": "ClinGen dosage regions"}
_PART_OF_GENE = ("2C-1", "2C-2", "2D-1", "2D-2", "2D-3", "2D-4", "2E")  # of a loss
_STANDINGS = ("decided", "check", "open")
NAMED_GENES = 10


@dataclass(frozen=True)
class Line(Code):
    """A code on the worksheet. Points are hundredths."""

    proposed: int | None = None  # None where nothing is proposed
    reason: str = ""
    question: bool = False  # the reason asks something that the analyst has not yet answered
    awarded: int = 0  # what counts, before the caps
    by_analyst: bool = False


@dataclass(frozen=True)
class Worksheet:
    lines: tuple[Line, ...]
    total: int  # in hundredths, after the caps
    classification: str  # one of CLASSES; empty without dosage data
    provisional: bool
    notes: tuple[str, ...]

    def line(self, code: str) -> Line:
        return {line.code: line for line in self.lines}[code]


def worksheet(call: Call, genome: Genome | None, assessment: Assessment) -> Worksheet:
    codes = GAIN if call.is_gain else LOSS
    proposals = (propose(call, genome) if genome else []) + _inheritance(assessment)
    evidence = assessment.evidence
    # No points take a code back, unless the code never has any.
    picked = [code for code in codes if code.code in evidence and (evidence[code.code] or code.low == code.high)]
    chosen = {_choice(code, call) for code in picked}
    lines = tuple(
        _line(
            code, [found for found in proposals if found.code == code.code], assessment, _choice(code, call) in chosen
        )
        for code in codes
    )
    points = {line.code: line.awarded for line in lines}
    missing = [label for table, label in _NEEDED.items() if genome is None or not genome.has(table)]
    notes = []
    if missing:
        notes.append(
            f"No class is proposed, because the dosage data are not installed for this genome: {', '.join(missing)}. "
            "Install them in the genome manager."
        )
    parts = sorted((code for code in _PART_OF_GENE if points.get(code)), key=lambda code: -points[code])
    if parts[1:]:
        points |= dict.fromkeys(parts[1:], 0)
        notes.append(f"Of {' and '.join(parts)}, only the strongest counts.")
    total = sum(points.values())
    for name, starts, low, high in CAPS:
        summed = sum(value for code, value in points.items() if code.startswith(starts))
        if (capped := min(max(summed, low), high)) != summed:
            total += capped - summed
            notes.append(f"{name}: {points_text(summed)} counts as {points_text(capped)}, which is the limit.")
    if unknown := sorted(set(evidence) - {code.code for code in codes}):
        notes.append(f"Not counted, as this direction has no such code: {', '.join(unknown)}.")
    notes += _cautions(call, genome)
    return Worksheet(lines, total, "" if missing else class_of(total), not assessment.confirmed, tuple(notes))


def score_text(sheet: Worksheet) -> str:
    total = f"ACMG/ClinGen total {points_text(sheet.total)}"
    if not sheet.classification:
        return f"{total}. No class is proposed."
    return f"{total}: {sheet.classification}" + (" (provisional)" if sheet.provisional else "")


def points_text(hundredths: int) -> str:
    return f"{hundredths / 100:.2f}"


def _choice(code: Code, call: Call) -> str:
    """The same for codes that exclude each other, so that the analyst's pick displaces the proposal."""
    if code.section in (1, 3):
        return str(code.section)
    return "part of a gene" if code.code in _PART_OF_GENE and not call.is_gain else code.code


def _line(code: Code, proposals: list[Proposal], assessment: Assessment, displaced: bool) -> Line:
    standing = min((proposal.standing for proposal in proposals), key=_STANDINGS.index, default=None)
    proposed = code.default if standing in ("decided", "check") else None
    given = assessment.evidence.get(code.code)
    if given is None:
        awarded = 0 if displaced or proposed is None else proposed
    else:
        awarded = given and min(max(given, code.low), code.high)
    return Line(
        **vars(code),
        proposed=proposed,
        reason=" ".join(proposal.reason for proposal in proposals),
        question=standing in ("check", "open") and given is None and not displaced and not assessment.confirmed,
        awarded=awarded,
        by_analyst=given is not None,
    )


def _inheritance(assessment: Assessment) -> list[Proposal]:
    if assessment.inheritance in ("", "c"):
        return [Proposal("5F", "No inheritance has been entered.")]
    if assessment.inheritance == "dn":
        return [Proposal("5A", "Entered as de novo. Score it by how specific the phenotype is.", "open")]
    reason = f"Entered as {INHERITANCE[assessment.inheritance]}. Is the parent affected?"
    return [Proposal(code, reason, "open") for code in ("5B", "5C", "5D")]


def _cautions(call: Call, genome: Genome | None) -> list[str]:
    notes = []
    if call.type in ("homozygous_loss", "amplification") or call.mosaic_fraction is not None:
        notes.append("The standard is written for the loss or gain of one copy in every cell.")
    if (
        call.chrom == X
        and call.normal_copies != 1
        and genome
        and not any(region.contains(call) for region in genome.pseudoautosomal(X))
    ):
        notes.append("Most dosage scores on X rest on affected males. A female may be an unaffected carrier.")
    recessive = curated(genome, "clingen_genes", call, False, RECESSIVE) if genome and not call.is_gain else []
    if names := [name for name, _ in recessive]:
        more = f" and {len(names) - NAMED_GENES} more" if len(names) > NAMED_GENES else ""
        notes.append(f"Genes of recessive disease, which earn no points: {', '.join(names[:NAMED_GENES])}{more}.")
    return notes
