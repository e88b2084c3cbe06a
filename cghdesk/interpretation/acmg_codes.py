"""The evidence codes of the ACMG/ClinGen standard for constitutional CNVs (Riggs et al. 2020, Genet Med 22:245).

Points are whole hundredths, so that rounding cannot move a class. Where a code is scored for each case, family or
study, its default is for one, and its range is for their sum. The tables give each code's text, then its default,
lowest and highest points. A code without them is always worth 0.
"""

from dataclasses import dataclass

from cghdesk.model.calls import Direction


@dataclass(frozen=True)
class Code:
    """A kind of evidence, with its usual points and the range in which the analyst may score it."""

    code: str
    text: str
    default: int = 0
    low: int = 0
    high: int = 0

    @property
    def section(self) -> int:
        return int(self.code[0])


SECTIONS = {
    1: "Genomic content",
    2: "Established dosage-sensitive or benign genes and regions",
    3: "Number of genes",
    4: "Published cases, databases and population data",
    5: "Inheritance in this patient",
}

_SECTION_1 = (
    Code("1A", "Holds coding or other functionally important elements"),
    Code("1B", "Holds no coding or known functional element", -60, -60, 0),
)
_SECTIONS_4_AND_5 = (
    Code("4A", "De novo cases with a specific, nearly unique phenotype (0.45 each; 0.30 if assumed)", 45, 15, 90),
    Code("4B", "De novo cases with a specific phenotype that is not unique (0.30 each; 0.15 if assumed)", 30, 0, 90),
    Code("4C", "De novo cases with a fitting phenotype that is not specific (0.15 each; 0.10 if assumed)", 15, 0, 90),
    Code("4D", "De novo cases with a phenotype that does not fit", 0, -30, 0),
    Code("4E", "Cases with a specific phenotype and unknown inheritance (0.10 each)", 10, 0, 30),
    Code("4F", "3 or 4 segregations in affected relatives", 15, 0, 15),
    Code("4G", "5 or 6 segregations", 30, 0, 30),
    Code("4H", "7 or more segregations", 45, 0, 45),
    Code("4I", "An affected relative lacks the change (-0.45 a family)", -45, -90, 0),
    Code("4J", "An unaffected relative has it, and the phenotype is specific (-0.30 a family)", -30, -90, 0),
    Code("4K", "An unaffected relative has it, and the phenotype is not specific (-0.15 a family)", -15, -30, 0),
    Code("4L", "Enriched in cases with a specific phenotype", 45, 0, 45),
    Code("4M", "Enriched in cases with a non-specific or unknown phenotype (0.30 a study)", 30, 0, 45),
    Code("4N", "No difference between cases and controls", -90, -90, 0),
    Code("4O", "Overlaps common population variation", -100, -100, 0),
    Code("5A", "De novo in this patient (score as 4A to 4D)", 0, -30, 45),
    Code("5B", "From an unaffected parent, and the phenotype is specific", -30, -45, 0),
    Code("5C", "From an unaffected parent, and the phenotype is not specific", -15, -30, 0),
    Code("5D", "Segregates with the phenotype in this family (score as 4F to 4H)", 0, 0, 45),
    Code("5E", "Fails to segregate in this family (score as 4I to 4K)", 0, -45, 0),
    Code("5F", "Inheritance is unknown or uninformative"),
    Code("5G", "Inheritance is unknown; the phenotype fits but is not specific", 10, 0, 15),
    Code("5H", "Inheritance is unknown; the phenotype fits and is highly specific", 30, 0, 30),
)
_LOSS_CODES = (
    *_SECTION_1,
    Code("2A", "Covers an established haploinsufficient (HI) gene or region", 100, 0, 100),
    Code("2B", "Covers part of an established HI region; its critical part is absent or unclear"),
    Code("2C-1", "Takes the 5' end of an HI gene, with coding sequence", 90, 45, 100),
    Code("2C-2", "Takes only the 5' UTR of an HI gene", 0, 0, 45),
    Code("2D-1", "Takes only the 3' UTR of an HI gene"),
    Code("2D-2", "Takes only the last exon of an HI gene, where pathogenic variants are known", 90, 45, 90),
    Code("2D-3", "Takes only the last exon of an HI gene, where none is known", 30, 0, 45),
    Code("2D-4", "Takes the 3' end of an HI gene with further exons; decay is expected", 90, 45, 100),
    Code("2E", "Lies inside one HI gene (PVS1 0.90, strong 0.45, moderate 0.30, supporting 0.15)", 0, 0, 90),
    Code("2F", "Lies inside an established benign region", -100, -100, 0),
    Code("2G", "Overlaps an established benign region and goes beyond it"),
    Code("2H", "Two or more predictors call a gene haploinsufficient", 15, 0, 15),
    Code("3A", "0 to 24 coding genes"),
    Code("3B", "25 to 34 coding genes", 45, 0, 45),
    Code("3C", "35 or more coding genes", 90, 0, 90),
    *_SECTIONS_4_AND_5,
)
_GAIN_CODES = (
    *_SECTION_1,
    Code("2A", "Covers an established triplosensitive (TS) gene or critical region", 100, 0, 100),
    Code("2B", "Covers part of an established TS region"),
    Code("2C", "Has the same genes as an established benign gain", -100, -100, 0),
    Code("2D", "Is smaller than an established benign gain, and cuts no coding gene", -100, -100, 0),
    Code("2E", "Is smaller than an established benign gain, and may cut a coding gene"),
    Code("2F", "Is larger than an established benign gain, with no further coding gene", -90, -100, 0),
    Code("2G", "Overlaps an established benign gain, with further material"),
    Code("2H", "Contains a whole haploinsufficient (HI) gene"),
    Code("2I", "Lies inside one HI gene (PVS1 0.90, strong 0.45)", 0, 0, 90),
    Code("2J", "Has one end in an HI gene; the phenotype is unknown or does not fit"),
    Code("2K", "Has one end in an HI gene; the phenotype fits and is highly specific", 45, 0, 45),
    Code("2L", "Has an end in a gene of no known significance"),
    Code("3A", "0 to 34 coding genes"),
    Code("3B", "35 to 49 coding genes", 45, 0, 45),
    Code("3C", "50 or more coding genes", 90, 0, 90),
    *_SECTIONS_4_AND_5,
)
CODES = {Direction.LOSS: _LOSS_CODES, Direction.GAIN: _GAIN_CODES}

MIN_GENES_FOR_3B = {Direction.LOSS: 25, Direction.GAIN: 35}
MIN_GENES_FOR_3C = {Direction.LOSS: 35, Direction.GAIN: 50}


@dataclass(frozen=True)
class Cap:
    """A limit on the sum of several codes."""

    name: str
    prefixes: tuple[str, ...]  # of its codes
    low: int
    high: int


CAPS = (
    Cap("Section 2", ("2",), low=-100, high=100),
    Cap("Section 3", ("3",), low=0, high=90),
    Cap("4A to 4C", ("4A", "4B", "4C"), low=0, high=90),
    Cap("4F to 4H", ("4F", "4G", "4H"), low=0, high=45),
)


def class_of(total: int) -> str:
    """The standard's five classes, by the total in hundredths."""
    if total >= 99:
        return "pathogenic"
    if total >= 90:
        return "likely pathogenic"
    if total <= -99:
        return "benign"
    if total <= -90:
        return "likely benign"
    return "uncertain"
