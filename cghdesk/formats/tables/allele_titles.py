"""What the titles of a SNP array's table say: what a column holds, and whose it is, as in `Anna.B Allele Freq`."""

import re
from typing import NamedTuple

from cghdesk.formats.tables.roles import Role

_GAP = r"[\W_]*"
_LOG_R_RATIO = rf"log{_GAP}r{_GAP}ratios?|lrr"
_WORDS = {
    Role.SHARE: rf"b{_GAP}allele{_GAP}freq(?:uency|uencies)?|baf",
    Role.GENOTYPE: r"gtype|genotypes?",
    Role.DIFFERENCE: rf"allel(?:e|ic){_GAP}diff(?:erence)?",
    Role.RATIO: rf"{_LOG_R_RATIO}|log2?{_GAP}r(?:atios?)?|log2",
}
# The words stand alone, after a sample's name, or before it.
_FORMS = (r"(?P<sample>)(?:{})\W*", r"(?P<sample>.+?)[\W_]+(?:{})\W*", r"(?:{})[\W_]+(?P<sample>.+?)\)?")
_TITLES = [(role, re.compile(form.format(words), re.IGNORECASE)) for form in _FORMS for role, words in _WORDS.items()]
_LOG_R_RATIO_TITLE = re.compile(rf"(?<![^\W_])(?:{_LOG_R_RATIO})(?![^\W_])", re.IGNORECASE)
# What GenomeStudio can write beside them, for each sample or each marker.
_BY_PRODUCT = re.compile(
    rf"(?:.*[\W_])?(?:score|theta|r|[xy](?:{_GAP}raw)?|top{_GAP}alleles|cnv{_GAP}(?:value|confidence))"
    rf"|address|frac{_GAP}[acgt]",
    re.IGNORECASE,
)


class Measure(NamedTuple):
    role: Role
    sample: str  # empty where the title does not say whose it is


def measure_in(title: str) -> Measure | None:
    for role, pattern in _TITLES:
        if match := pattern.fullmatch(title):
            return Measure(role, match["sample"])
    return None


def sample_in(title: str) -> str | None:
    """None for a title that names no measure."""
    measure = measure_in(title)
    return measure.sample if measure else None


def is_log_r_ratio_title(title: str) -> bool:
    return bool(_LOG_R_RATIO_TITLE.search(title))


def is_by_product_title(title: str) -> bool:
    return bool(_BY_PRODUCT.fullmatch(title))
