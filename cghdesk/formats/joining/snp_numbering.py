"""What a SNP table means by the chromosomes 24 and 25, which its programs number in three ways.

PLINK has 23 X, 24 Y, 25 XY. GWASTools has 23 X, 24 XY, 25 Y. Affymetrix has no 23, and 24 X, 25 Y. No table says which
it follows, but the markers' positions do.
"""

import numpy as np

from cghdesk.formats.tables.chromosome_column import ChromosomeColumn
from cghdesk.formats.tables.reading import Coordinates
from cghdesk.formats.text.numbers import Texts
from cghdesk.model.chromosomes import X
from cghdesk.model.errors import InputError
from cghdesk.model.probes import Floats

MITOCHONDRION_LENGTH = 17_000  # bp, rounded up

# In bp, in any human build.
_LONGEST_Y = 63_000_000
_BETWEEN_PSEUDOAUTOSOMAL = (3_000_000, 56_000_000)  # on X and on Y; nearly all of Y's markers lie there
_MOST_XY_BETWEEN = 0.1  # as a share of XY's markers


def with_named_sex_chromosomes(chromosomes: ChromosomeColumn, coordinates: Coordinates) -> Texts:
    """The cells, with X, Y, XY or MT for 24 and 25. `chromosomes` holds the numbers as they are written."""
    has_x = bool({"chr23", X} & set(chromosomes.names))
    placed = np.isfinite(coordinates.start)
    numbered = {name: chromosomes.on(name) & placed for name in chromosomes.names if name in ("chr24", "chr25")}
    meanings: dict[str, str] = {
        name: _meaning(coordinates.start[rows]) for name, rows in numbered.items() if rows.any()
    }
    if not _fit_a_numbering(meanings, has_x):
        raise InputError(
            "Programs use the chromosomes 24 and 25 for X, Y or XY, and its positions do not show which is meant. "
            "Write X, Y and XY in their place."
        )
    cells = coordinates.chromosome
    for name, meaning in meanings.items():
        cells = np.where(numbered[name], meaning.encode(), cells)
    return cells


def _meaning(positions: Floats) -> str:
    first, last = _BETWEEN_PSEUDOAUTOSOMAL
    if positions.max() < MITOCHONDRION_LENGTH:
        return "MT"
    if np.mean((positions > first) & (positions < last)) <= _MOST_XY_BETWEEN:
        return "XY"
    return "X" if positions.max() > _LONGEST_Y else "Y"


def _fit_a_numbering(meanings: dict[str, str], has_x: bool) -> bool:
    """Without an X, a 24 that looks like Y may as well be the short arm of Affymetrix's X."""
    if has_x:
        return "X" not in meanings.values() and len(set(meanings.values())) == len(meanings)
    return not meanings or (meanings.get("chr24") == "X" and meanings.get("chr25") in (None, "Y", "MT"))
