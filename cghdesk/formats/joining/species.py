"""Which chromosomes a file's numbers mean. In a human, 23 and 24 stand for X and Y; in a dog, they are autosomes."""

from itertools import count

import numpy as np

from cghdesk.formats.joining.snp_numbering import MITOCHONDRION_LENGTH, with_named_sex_chromosomes
from cghdesk.formats.tables.chromosome_column import ChromosomeColumn, parse_chromosomes
from cghdesk.formats.tables.reading import Coordinates
from cghdesk.formats.text.numbers import Texts
from cghdesk.genome.build import ANY_AUTOSOME_COUNT, Genome
from cghdesk.model.account import Basis, Fact, Topic
from cghdesk.model.chromosomes import X
from cghdesk.model.coverage import HUMAN_AUTOSOMES
from cghdesk.model.errors import InputError
from cghdesk.model.probes import Mask

_X_OVER_22 = 1.5  # the human X is three times as long as chromosome 22. Autosomes are numbered by falling length.
_SPECIES_OF_PREFIX = {"hg": "human", "mm": "mouse"}


def identify_chromosomes(
    coordinates: Coordinates, genome: Genome | None, build: str, *, is_snp_array: bool
) -> tuple[ChromosomeColumn, Fact]:
    """Each row's chromosome, and the fact on the species. `build` is what the file names, installed or not."""
    as_written = parse_chromosomes(coordinates.chromosome, ANY_AUTOSOME_COUNT)
    autosomes = _more_autosomes_than_human(as_written, coordinates)
    if autosomes:
        cells = coordinates.chromosome
    elif is_snp_array and (genome is None or genome.autosomes == HUMAN_AUTOSOMES):
        cells = with_named_sex_chromosomes(as_written, coordinates)
    else:
        cells = _with_plink_xy(as_written, coordinates)
    if genome:
        if autosomes and genome.autosomes <= HUMAN_AUTOSOMES:
            raise InputError(
                f"It numbers its chromosomes up to {autosomes}, and its 23 is too short for X. "
                f"It is of another species than {genome.name}."
            )
        species = _SPECIES_OF_PREFIX.get(genome.name[:2], f"{genome.autosomes} autosomes")
        fact = Fact(Topic.SPECIES, species, Basis.READ, "the build")
        is_as_written = cells is coordinates.chromosome and set(as_written.names) <= set(genome.lengths)
        return as_written if is_as_written else parse_chromosomes(cells, genome.autosomes), fact
    if not autosomes and build.startswith("hg"):
        return parse_chromosomes(cells), Fact(Topic.SPECIES, "human", Basis.READ, "the build")
    if not autosomes:
        fact = Fact(Topic.SPECIES, "", Basis.GUESSED, "the build is not either. 23 and 24 are taken for X and Y")
        return parse_chromosomes(cells), fact
    names_x = X in as_written.names
    origin = "the chromosomes' numbers and lengths" if names_x else "no chromosome is called X, so the last may be"
    species = f"not human, with {autosomes} autosomes"
    return as_written, Fact(Topic.SPECIES, species, Basis.GUESSED, origin, in_doubt=not names_x)


def _with_plink_xy(chromosomes: ChromosomeColumn, coordinates: Coordinates) -> Texts:
    """The cells, with XY for 25 where that is PLINK's code: beside a 23, and too long for the mitochondrion."""
    if not {"chr23", "chr25"} <= set(chromosomes.names):
        return coordinates.chromosome
    on_25 = chromosomes.on("chr25")
    is_xy = np.nan_to_num(coordinates.start[on_25]).max() > MITOCHONDRION_LENGTH
    return np.where(on_25 & is_xy, b"XY", coordinates.chromosome)


def _more_autosomes_than_human(chromosomes: ChromosomeColumn, coordinates: Coordinates) -> int:
    """Their number, or 0. It takes a chromosome 23 that is too short for X, and a 25 or an X beside it."""
    names = set(chromosomes.names)
    if not ({"chr22", "chr23"} <= names and names & {"chr25", X}):
        return 0

    def reach(rows: Mask) -> float:
        return float(np.nan_to_num(coordinates.start[rows]).max())

    if reach(chromosomes.on("chr23")) > _X_OVER_22 * reach(chromosomes.on("chr22")):
        return 0
    return next(number for number in count(HUMAN_AUTOSOMES) if f"chr{number + 1}" not in names)
