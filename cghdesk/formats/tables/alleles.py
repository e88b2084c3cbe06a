"""Brings a file's allele columns to shares and genotypes. No message quotes a genotype: they identify a person."""

import numpy as np

from cghdesk.formats.tables.keys import unique_with_inverse
from cghdesk.formats.tables.reading import SampleValues, has_prefix, to_float32
from cghdesk.formats.tables.scales import MISSING_CODES, Scale, to_log2
from cghdesk.formats.text.numbers import Texts, is_missing
from cghdesk.model.account import SCALE_OF_SNP_ARRAYS, TEST_ON_TOP, Basis, Fact, Topic
from cghdesk.model.errors import InputError
from cghdesk.model.flags import Flag, FlagKind
from cghdesk.model.probes import Alleles, Floats, Genotype, Integers, Mask
from cghdesk.model.qc import QcStatus

DIRECTION_OF_SNP_ARRAYS = Fact(Topic.DIRECTION, TEST_ON_TOP, Basis.READ, SCALE_OF_SNP_ARRAYS.origin)

BASES_ALONE = "they show homozygosity, but which allele is B is taken from the bases"

_CALLS = {"AA": Genotype.AA, "AB": Genotype.AB, "BA": Genotype.AB, "BB": Genotype.BB}
_NO_CALLS = ("", "NC", "NOCALL", "00", "NANA")  # the last is two of R's missing alleles
_INTENSITY_ONLY_PREFIXES = (b"cnvi", b"CN_")  # Illumina's and Affymetrix's
_NO_SHARE_CODE = 2  # PennCNV gives it to markers of intensity alone
_OVERSHOOT = 0.5  # past 0 or 1. Corrections for crosstalk, or by a matched normal, push some shares so far.
_MOST_STRAYS = 0.01  # as a share of the values
_CLEARLY_NEGATIVE = -0.05
_MOST_NEGATIVE = 0.25  # as a share. Only a part of the AA markers overshoots, but a third of log ratios lies there.
_LEAST_PERCENT = 20  # heterozygotes and BB markers lie above this, and no copy number or ratio does


def to_share(values: Floats, title: str) -> Floats:
    """A column as B allele frequencies from 0 to 1, from fractions or percentages."""
    values = to_float32(np.where(np.isin(values, MISSING_CODES), np.nan, values))
    measured = values[np.isfinite(values) & (values != _NO_SHARE_CODE)]
    if not len(measured):
        return np.full(len(values), np.nan, np.float32)
    most_strays = 1 + _MOST_STRAYS * len(measured)  # the one may be a row of totals
    if np.sum(measured > _LEAST_PERCENT) > most_strays:
        values = values / 100
        measured = measured / 100
    if np.sum(~_is_share(measured)) > most_strays or np.mean(measured < _CLEARLY_NEGATIVE) > _MOST_NEGATIVE:
        raise InputError(
            f"The values of '{title}' cannot be B allele frequencies, which run from 0 to 1, or to 100%. "
            "Is it another column, or has a spreadsheet dropped the decimal points?"
        )
    return np.where(_is_share(values), np.clip(values, 0, 1), np.nan).astype(np.float32)


def _is_share(values: Floats) -> Mask:
    return (values >= -_OVERSHOOT) & (values <= 1 + _OVERSHOOT)


def share_of_signals(a: Floats, b: Floats) -> Floats:
    """B / (A + B). On an array it keeps each probe's crosstalk, so homozygotes lie well inside 0 and 1."""
    a = np.maximum(to_float32(a), 0).astype(np.float64)
    b = np.maximum(to_float32(b), 0)
    return (b / np.where(a + b > 0, a + b, np.nan)).astype(np.float32)


def genotype_in(cell: str) -> Genotype | None:
    """None for a cell that is no call of A and B, and does not say that there is none."""
    letters = "".join(filter(str.isalnum, cell)).upper()
    if letters in _CALLS:
        return _CALLS[letters]
    is_half_call = len(letters) == 1 and "-" in cell
    return Genotype.NO_CALL if is_missing(cell) or letters in _NO_CALLS or is_half_call else None


def to_genotype(cells: Texts, lines: Integers, title: str) -> Integers:
    """From AA, AB and BB."""
    spellings, spelling_of_row = unique_with_inverse(cells)
    genotypes = [genotype_in(spelling.decode(errors="replace")) for spelling in spellings]
    if None in genotypes:
        is_unknown = np.array([genotype is None for genotype in genotypes])
        line = lines[is_unknown[spelling_of_row].argmax()]
        raise InputError(f"Line {line} has something else than AA, AB, BB or NC in the column '{title}'.")
    return np.array(genotypes, np.int8)[spelling_of_row]


def genotype_of_bases(cells: Texts, share: Floats | None) -> Integers:
    """From two bases, on either strand. They show whether a marker is homozygous, and its share shows for which allele.

    Without shares, A or T is taken for allele A, and C or G for B, which is Illumina's rule. It cannot tell the alleles
    of an A/T or C/G marker apart. Heterozygotes of those get no call, lest they contradict their parents.
    """
    spellings, spelling_of_row = unique_with_inverse(cells)
    pairs = ["".join(filter(str.isalpha, spelling.decode(errors="replace"))).upper() for spelling in spellings]
    is_called = np.array([len(pair) == 2 and set(pair) <= set("ACGT") for pair in pairs])[spelling_of_row]
    is_heterozygous = np.array([len(set(pair)) == 2 for pair in pairs])[spelling_of_row]
    if share is None:
        genotype = np.array([pair.count("C") + pair.count("G") for pair in pairs])[spelling_of_row]
        is_called &= is_heterozygous == (genotype == Genotype.AB)
    else:
        genotype = np.where(is_heterozygous, Genotype.AB, np.where(share > 0.5, Genotype.BB, Genotype.AA))
        is_called &= is_heterozygous | np.isfinite(share)
    return np.where(is_called, genotype, Genotype.NO_CALL).astype(np.int8)


def filled_alleles(
    *,
    share: Floats | None = None,
    depth: Floats | None = None,
    difference: Floats | None = None,
    genotype: Integers | None = None,
) -> Alleles | None:
    """Those of the columns that hold a value. None if none does."""
    share = _if_filled(share)
    difference = _if_filled(difference)
    if genotype is not None and (genotype == Genotype.NO_CALL).all():
        genotype = None
    if share is None and difference is None and genotype is None:
        return None
    return Alleles(
        share=share, depth=None if share is None else _if_filled(depth), difference=difference, genotype=genotype
    )


def _if_filled(values: Floats | None) -> Floats | None:
    return to_float32(values) if values is not None and np.isfinite(values).any() else None


def empty_column_flags(alleles: Alleles | None, has_columns: bool) -> tuple[Flag, ...]:
    """Whoever exports columns of alleles counts on them."""
    detail = "Its columns of alleles are empty, so homozygosity, triploidy and mixtures were not assessed."
    return (Flag(FlagKind.FEW_ALLELES, detail, QcStatus.REVIEW),) if has_columns and alleles is None else ()


def snp_sample(
    name: str, ratios: Floats | None, alleles: Alleles | None, signal: str, *, has_allele_columns: bool = False
) -> SampleValues:
    """A sample of a format whose ratios are log2 of the observed over the expected signal.

    `signal` says what gave the values. A sample with bad values gets its problem, and costs no other.
    """
    facts = (Fact(Topic.SIGNAL, signal, Basis.READ, "the format"),)
    if ratios is None or np.isnan(ratios).all():
        if alleles is None:
            return SampleValues(name=name, problem="It has no ratios, allele frequencies or genotypes for this sample.")
        return SampleValues(name=name, alleles=alleles, facts=facts)
    try:
        log2 = to_log2(ratios, Scale.AUTO, "")
    except InputError:  # its advice, to state the scale, does not hold here
        problem = "Its ratios cannot be the log2 ratios of a SNP array. Has a spreadsheet dropped the decimal points?"
        return SampleValues(name=name, problem=problem)
    facts_of_ratios = (SCALE_OF_SNP_ARRAYS, DIRECTION_OF_SNP_ARRAYS)
    flags = empty_column_flags(alleles, has_allele_columns)
    return SampleValues(name=name, log2=log2, alleles=alleles, facts=facts + facts_of_ratios, flags=flags)


def placed_positions(positions: Floats) -> Floats:
    """SNP arrays give the position 0 to a marker that maps nowhere, or to several places."""
    return np.where(positions == 0, np.nan, positions)


def is_intensity_only(names: Texts) -> Mask:
    """The markers that their names show to have one allele. A file's share for them means nothing."""
    return has_prefix(names, *_INTENSITY_ONLY_PREFIXES)


def without_alleles_at(alleles: Alleles, rows: Mask) -> Alleles:
    if not rows.any():
        return alleles

    def blank(column: Floats | None) -> Floats | None:
        return None if column is None else np.where(rows, np.nan, column)

    genotype = None if alleles.genotype is None else np.where(rows, np.int8(Genotype.NO_CALL), alleles.genotype)
    return Alleles(
        share=blank(alleles.share), depth=blank(alleles.depth), difference=blank(alleles.difference), genotype=genotype
    )
