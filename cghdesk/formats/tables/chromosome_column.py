"""Makes sense of a column of chromosomes, however a file spells them."""

import re
from dataclasses import dataclass

import numpy as np

from cghdesk.formats.tables.keys import unique_with_inverse
from cghdesk.formats.text.numbers import Texts, is_missing
from cghdesk.model.chromosomes import X, canonical, order
from cghdesk.model.coverage import HUMAN_AUTOSOMES
from cghdesk.model.probes import Integers, Mask

# The usual ways to say "on no analysed chromosome": 0, a high number, the mitochondrion, contigs and haplotypes,
# and the decoys that references for sequencing add.
_UNPLACED = re.compile(
    r"(chr)?(0+|\d\d(\.0+)?|mt?|un.*|.*(random|hap\d*|_alt|_fix)|(gl|ki|jh)\d.*|hs37d5|ebv|nc_007605|hla-.*)",
    re.IGNORECASE,
)
_PSEUDOAUTOSOMAL = re.compile(r"(chr)?(xy|par[12]?)", re.IGNORECASE)  # SNP arrays place these probes on X


@dataclass(frozen=True, eq=False)
class ChromosomeColumn:
    names: list[str]  # of the chromosomes that occur, in genome order
    codes: Integers  # each row's index in `names`, or -1
    unknown: Mask  # rows that name no chromosome of the genome, and do not say that they are unplaced either
    pseudoautosomal: Mask  # rows on XY, which count as on X

    @property
    def on_chromosome(self) -> Mask:
        return self.codes >= 0

    def on(self, name: str) -> Mask:
        return self.codes == self.names.index(name)


def parse_chromosomes(cells: Texts, autosomes: int = HUMAN_AUTOSOMES) -> ChromosomeColumn:
    spellings, spelling_of_row = unique_with_inverse(cells)
    # A spreadsheet marks a number as text with an apostrophe, and may write 7 as 7,0.
    texts = [spelling.decode(errors="replace").strip().removeprefix("'") for spelling in spellings]
    on_both = np.array([bool(_PSEUDOAUTOSOMAL.fullmatch(text)) for text in texts])
    chromosomes = [
        X if is_on_both else canonical(text.replace(",", "."), autosomes)
        for text, is_on_both in zip(texts, on_both, strict=True)
    ]
    names = sorted({chrom for chrom in chromosomes if chrom}, key=order)
    codes = np.array([names.index(chrom) if chrom else -1 for chrom in chromosomes])
    unknown = (codes < 0) & ~np.array([_says_unplaced(text) for text in texts], bool)
    return ChromosomeColumn(names, codes[spelling_of_row], unknown[spelling_of_row], on_both[spelling_of_row])


def _says_unplaced(text: str) -> bool:
    # A human chromosome in a genome that lacks it is a mistake, and so is an empty cell.
    if not text or canonical(text) is not None:
        return False
    return bool(_UNPLACED.fullmatch(text)) or is_missing(text)
