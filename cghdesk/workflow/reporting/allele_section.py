"""What is found all over the genome, on a report's first page: triploidy, or homozygosity of many regions."""

from collections.abc import Sequence

from cghdesk.model.regions import size_text
from cghdesk.model.reports import GenomeFigures, Paragraph, Part, Style, TableCell
from cghdesk.model.review import Finding
from cghdesk.model.words import first_few
from cghdesk.workflow.reporting.material import Material, facts, table

_TABLED_GENES = 5
_RUN_COLUMN_WIDTHS = {"Bands": 110, "Position": 190, "Size": 60, "Recessive genes": 320}


def genome_wide_section(material: Material, findings: Sequence[Finding]) -> list[Part]:
    """One section for all the findings that share a label."""
    meanings = dict.fromkeys(sentence for each in findings for sentence in material.evidence(each).cautions)
    assessments = [finding.assessment for finding in findings]
    rows = {
        "Class": "; ".join(
            dict.fromkeys(each.classification.capitalize() for each in assessments if each.classification)
        ),
        "Comment": "\n".join(dict.fromkeys(each.comment for each in assessments if each.comment)),
    }
    parts: list[Part] = [
        Paragraph(" ".join(meanings), Style.FINDING),
        facts(rows),
        GenomeFigures(with_karyogram=False),
    ]
    if not all(finding.call.whole_chromosome for finding in findings):
        parts.append(table(_RUN_COLUMN_WIDTHS, [_run_row(material, finding) for finding in findings]))
    return parts


def _run_row(material: Material, finding: Finding) -> tuple[TableCell, ...]:
    return (
        TableCell(material.case.annotation_of(finding).bands),
        TableCell(finding.call.locus),
        TableCell(size_text(finding.call.size)),
        TableCell(recessive_genes_text(material, finding, _TABLED_GENES)),
    )


def recessive_genes_text(material: Material, finding: Finding, most: int) -> str:
    """Those that fit the phenotype come first."""
    ranked = [each.gene.symbol for each in material.evidence(finding).genes] if finding.call.is_neutral else []
    return first_few(ranked or material.case.annotation_of(finding).recessive_genes, most)
