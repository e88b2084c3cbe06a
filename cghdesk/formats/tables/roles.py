"""The roles that a plain table's columns can have, and the titles that usually go with them."""

import re
from enum import StrEnum, auto

from cghdesk.formats.text.table import title_key


class Role(StrEnum):
    """The values are stored in users' preferences, as part of a table's layout."""

    IGNORE = auto()
    NAME = auto()
    CHROMOSOME = auto()
    POSITION = auto()
    START = auto()
    END = auto()
    LOCUS = auto()
    RATIO = auto()
    TEST = auto()
    REFERENCE = auto()
    CY5 = auto()
    CY3 = auto()
    TEST_BACKGROUND = auto()
    REFERENCE_BACKGROUND = auto()
    SHARE = auto()
    GENOTYPE = auto()
    DIFFERENCE = auto()
    INTENSITY_ONLY = auto()
    FLAG = auto()
    GC = auto()
    ROW = auto()
    COLUMN = auto()
    BLOCK = auto()
    SAMPLE = auto()


# What the user reads for each role, by its value.
ROLE_TITLES: dict[str, str] = {
    Role.IGNORE.value: "Ignore",
    Role.NAME.value: "Probe name",
    Role.CHROMOSOME.value: "Chromosome",
    Role.POSITION.value: "Position",
    Role.START.value: "Start",
    Role.END.value: "End",
    Role.LOCUS.value: "Location (chr1:100-200)",
    Role.RATIO.value: "Ratio",
    Role.TEST.value: "Test signal",
    Role.REFERENCE.value: "Reference signal",
    Role.CY5.value: "Cy5 signal",
    Role.CY3.value: "Cy3 signal",
    Role.TEST_BACKGROUND.value: "Test background",
    Role.REFERENCE_BACKGROUND.value: "Reference background",
    Role.SHARE.value: "B allele frequency",
    Role.GENOTYPE.value: "Genotype (AB)",
    Role.DIFFERENCE.value: "Allele difference",
    Role.INTENSITY_ONLY.value: "Intensity only",
    Role.FLAG.value: "Flag (0 is good)",
    Role.GC.value: "Probe GC",
    Role.ROW.value: "Row on the slide",
    Role.COLUMN.value: "Column on the slide",
    Role.BLOCK.value: "Block on the slide",
    Role.SAMPLE.value: "Sample name",
}
SIGNAL_ROLES = (Role.TEST, Role.REFERENCE, Role.CY5, Role.CY3)
BACKGROUND_OF = {Role.TEST: Role.TEST_BACKGROUND, Role.REFERENCE: Role.REFERENCE_BACKGROUND}
CHANNEL_ROLES = (*SIGNAL_ROLES, *BACKGROUND_OF.values())
ALLELE_ROLES = (Role.SHARE, Role.GENOTYPE, Role.DIFFERENCE)
VALUE_ROLES = (Role.RATIO, *CHANNEL_ROLES, *ALLELE_ROLES)  # a table may have these once for each sample

# All patterns but _CHANNEL match a title's key: its letters and digits, in lower case.
_PREFIX = r"(?:chr|chrom|chromosome|chromosomal|probe|clone|genomic|genome|physical|map|mapping|base|bin|loc|pos)?"
_SUFFIX = r"(?:in)?(?:bp|kbp?|mbp?|base|hg\d\d|grch\d\d|[01]based)*"
_CHROMOSOME = r"(?:ch|chrs?|chro?m|chromosome?|chromosomes|seqnames?|contig)(?:name|id|no|nr|num|number)?"
_POSITION = r"(?:pos|positions?|loc|location|coord|coordinates?|mid|midpoint|bp|kb|mb|mapinfo)"
_COORDINATE_TITLES = {
    Role.CHROMOSOME: _CHROMOSOME + _SUFFIX,
    Role.START: rf"{_PREFIX}(?:start|begin|from)(?:pos|position)?{_SUFFIX}",
    Role.END: rf"{_PREFIX}(?:end|stop|to)(?:pos|position)?{_SUFFIX}",
    Role.POSITION: rf"(?:kb|mb|bp|{_PREFIX}){_POSITION}{_SUFFIX}",
}
_LABEL_TITLES = {
    Role.NAME: r"(?:probe|probeset|clone|bac|marker|snp|reporter|oligo)(?:name|id)?|name|id|idref|compositeelementref"
    r"|rsid",
    Role.SAMPLE: r"(?:sample|patient|case|array)(?:name|id)?",
    Role.ROW: r"row|spotrowy?",
    Role.COLUMN: r"col|column|spotcolx?",
    Role.BLOCK: r"block",
    Role.FLAG: r"(?:spot)?flags?",
    Role.INTENSITY_ONLY: r"intensityonly",
}
_ANNOTATION = re.compile(
    r"(?:pos|probe|clone|row|spot|feature|genome)?(?:order|index|idx|rank|num|number|no|nr)|spot|feature|unnamed\d+|bin"
    r"|genes?(?:names?|symbols?|id)?|symbol|(?:cyto)?band|(?:chromosome)?arm|strand|description|notes?|comments?|remarks?"
    r"|(?:probe)?(?:length|size|width|sequence)|weight|depth|score|quality|validation|pval(?:ue)?|sd|stdev|stderr|controltype"
    r"|pfb|allele[ab]"
    r"|calls?|state|status|genome|build|date|(?:image|arr|position)(?:colx|rowy|x|y)|(?:ref|test|dapi|cy[35]|ch[12])(?:fore|back)"
)
# As SNP arrays' exports title them, alone or after a sample's name.
_ALLELES = re.compile(
    r".*(?:ballelefreq(?:uency|uencies)?|allele(?:freq(?:uency)?|diff(?:erence)?|peaks?\d*)|gtype|genotype)"
)
_BAF = re.compile(r"(?<![a-z])baf(?![a-z])", re.IGNORECASE)
_GC = re.compile(r"(?:probe)?gc(?:content|fraction|percent|pct)?")
_REPEAT = re.compile(r"(?<=\w\w\w\w)\.\d+$")  # R and pandas make log2.1 of a second log2
_GENERIC_RATIO = re.compile(r"log(?:2|10)?(?:ratios?|r|fc|rat)?|lnratios?|lrr|logrratio|l2r|ratios?|values?|m")
# `Case1.test`, `Cy5 signal`, or `Ref.B.Median`, where F is the foreground and B the background.
_CHANNEL = re.compile(
    r"(?:(?P<sample>.*?)[\W_]+)??(?P<channel>test|ref|reference|cy5|cy3)"
    r"(?:[\W_]*(?:signal|intensity)|[\W_]+(?P<part>[fb])[\W_]+(?:mean|median))?\W*",
    re.IGNORECASE,
)
_CHANNEL_WORDS = {
    "test": Role.TEST,
    "ref": Role.REFERENCE,
    "reference": Role.REFERENCE,
    "cy5": Role.CY5,
    "cy3": Role.CY3,
}


def coordinate_role(title: str) -> Role | None:
    """The role of a title that names a chromosome, a start, an end or a position."""
    return _matching_role(_COORDINATE_TITLES, title)


def label_role(title: str) -> Role | None:
    """The role of a title that names a probe, a sample, a place on the slide or a flag."""
    return _matching_role(_LABEL_TITLES, title)


def _matching_role(patterns: dict[Role, str], title: str) -> Role | None:
    key = title_key(title)
    return next((role for role, pattern in patterns.items() if re.fullmatch(pattern, key)), None)


def channel_role(title: str) -> Role | None:
    """The role of a title that names a channel's signal or background."""
    match = _CHANNEL.fullmatch(title)
    if match is None:
        return None
    signal = _CHANNEL_WORDS[match["channel"].casefold()]
    is_background = match["part"] in ("b", "B")
    return BACKGROUND_OF.get(signal, signal) if is_background else signal


def channel_owner(title: str) -> str | None:
    """`Case1` for `Case1.test`, an empty text for `test`, and None for a title that names no channel."""
    match = _CHANNEL.fullmatch(title)
    if match is None:
        return None
    return match["sample"] or ""


def is_generic_ratio_title(title: str) -> bool:
    """A title such as `log2`, which says what the values are, and not whose."""
    return bool(_GENERIC_RATIO.fullmatch(title_key(_REPEAT.sub("", title))))


def is_allele_title(title: str) -> bool:
    return bool(_ALLELES.fullmatch(title_key(title)) or is_baf_title(title))


def is_baf_title(title: str) -> bool:
    """Unlike the other titles of allele data, it can be part of a name."""
    return bool(_BAF.search(title))


def is_gc_title(title: str) -> bool:
    return bool(_GC.fullmatch(title_key(title)))


def is_annotation_title(title: str) -> bool:
    """A title such as `gene` or `weight`, which is no sample's name and has no role."""
    return bool(_ANNOTATION.fullmatch(title_key(title)))
