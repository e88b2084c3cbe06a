"""Guesses the role of each of a plain table's columns, from its title and its first cells.

A column that nothing else explains is taken for a sample's ratios, because a sample may have any name.
"""

import math
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from cghdesk.formats.tables.allele_titles import is_by_product_title, is_log_r_ratio_title, measure_in, sample_in
from cghdesk.formats.tables.alleles import genotype_in
from cghdesk.formats.tables.positions import LOCUS
from cghdesk.formats.tables.roles import (
    ALLELE_ROLES,
    SIGNAL_ROLES,
    Role,
    channel_owner,
    channel_role,
    coordinate_role,
    is_allele_title,
    is_annotation_title,
    is_baf_title,
    is_gc_title,
    is_generic_ratio_title,
    label_role,
)
from cghdesk.formats.tables.scales import looks_like_shares
from cghdesk.formats.text.numbers import is_missing, number_in
from cghdesk.formats.text.table import TextTable, title_key
from cghdesk.model.chromosomes import canonical

_SMALL = 4  # most log2 ratios lie within this, and next to no intensities
_NEAR_ONE = 0.2  # the shares of BB markers lie within this of 1
_MAX_CHANCE_RANKS = 20  # more whole numbers than this, all different, are an index whose rows were shuffled
_MIN_NUMBER_SHARE = 0.1  # of a column's filled cells, for it to be a sample with bad cells and not a column of text
# So that the preview of a wide table is quick too.
_JUDGED_CELLS = 10_000
_MIN_JUDGED_ROWS = 2 * _MAX_CHANCE_RANKS


@dataclass(frozen=True)
class RoleGuess:
    roles: tuple[Role, ...]
    passed_over: tuple[int, ...] = ()  # ignored columns that might be samples

    def columns(self, *roles: Role) -> list[int]:
        return [column for column, role in enumerate(self.roles) if role in roles]


def _mostly(conditions: list[bool]) -> bool:
    return 2 * sum(conditions) > len(conditions)


class _Content:
    """What a column's first cells look like."""

    def __init__(self, cells: list[str]) -> None:
        self.filled = [cell for cell in cells if not is_missing(cell)]
        self.numbers = [value for value in map(number_in, self.filled) if value is not None and math.isfinite(value)]
        self.is_text = len(self.numbers) < _MIN_NUMBER_SHARE * len(self.filled)
        self.is_locus = _mostly([bool(LOCUS.fullmatch(cell)) for cell in self.filled])
        self.is_small = _mostly([abs(value) < _SMALL for value in self.numbers])
        self.is_non_negative = bool(self.numbers) and min(self.numbers) >= 0
        self.has_fractions = not self.is_text and any(value % 1 for value in self.numbers)

    @property
    def is_log_ratio(self) -> bool:
        """Nothing else in a table is a small fraction of either sign."""
        return self.is_small and self.has_fractions and not self.is_non_negative

    @property
    def has_bb_markers(self) -> bool:
        """Whether the top tenth begins near 1. Shares may overshoot 0, and so pass for log ratios, which end lower."""
        return bool(self.numbers) and abs(float(np.quantile(self.numbers, 0.9)) - 1) < _NEAR_ONE

    @property
    def is_genotype(self) -> bool:
        return not self.numbers and _mostly([genotype_in(cell) is not None for cell in self.filled])

    @property
    def is_linear_ratio(self) -> bool:
        """A fraction never passes 1, and a percentage is not small."""
        return self.is_small and self.is_non_negative and max(self.numbers) > 1

    @property
    def is_chromosome(self) -> bool:
        return _mostly([canonical(cell) is not None for cell in self.filled])

    @property
    def is_index(self) -> bool:
        rises_by_one = [after - before == 1 for before, after in pairwise(self.numbers)]
        return len(rises_by_one) > 1 and not self.has_fractions and _mostly(rises_by_one)

    @property
    def is_shuffled_index(self) -> bool:
        all_different = len(set(self.numbers)) == len(self.numbers)
        is_whole = self.is_non_negative and not self.has_fractions
        return all_different and is_whole and len(self.numbers) > _MAX_CHANCE_RANKS


def guess_roles(table: TextTable) -> RoleGuess:
    width = len(table.titles)
    judged_rows = max(_JUDGED_CELLS // max(width, 1), _MIN_JUDGED_ROWS)
    contents = [_Content(table.first_cells(column)[:judged_rows]) for column in range(width)]
    if not any(table.titles):
        return RoleGuess(_roles_without_header(contents))

    roles = [_column_role(title, content) for title, content in zip(table.titles, contents, strict=True)]
    for column in _ratios_titled_as_channels(table, roles, contents):
        roles[column] = None
    _settle_alleles(table, roles)
    unexplained = [column for column, role in enumerate(roles) if role is None]
    passed_over = _unlikely_samples(table, unexplained, contents, _snp_ratio_columns(table, roles))
    for column in passed_over:
        roles[column] = Role.IGNORE
    all_roles = [role or Role.RATIO for role in roles]
    return RoleGuess(_without_redundant_roles(all_roles, contents), passed_over)


def _column_role(title: str, content: _Content) -> Role | None:
    """What a column is, judged on its own. None for one that may be a sample."""
    is_name = is_baf_title(title) and content.is_log_ratio and not content.has_bb_markers
    if not is_name and (role := _allele_role(title, content)):
        return role
    channel = channel_role(title)
    if content.is_log_ratio and channel is None:
        return None  # whatever its title, which may be a patient's initials
    if coordinate := coordinate_role(title):
        return Role.LOCUS if content.is_locus else coordinate
    if (label := label_role(title)) and not content.has_fractions:
        return _confirm_label(label, content)
    if content.is_locus:
        return Role.LOCUS
    if is_gc_title(title) and content.is_non_negative and not content.is_linear_ratio:
        return Role.GC
    if channel and not content.is_text:
        return channel
    return Role.IGNORE if _is_annotation(title, content) else None


def _allele_role(title: str, content: _Content) -> Role | None:
    """Allele data that cannot be used, such as a population's frequencies or calls in bases, are ignored."""
    measure = measure_in(title)
    if measure is None or measure.role is Role.RATIO:
        return Role.IGNORE if is_allele_title(title) else None
    return Role.IGNORE if measure.role is Role.GENOTYPE and not content.is_genotype else measure.role


def _settle_alleles(table: TextTable, roles: list[Role | None]) -> None:
    """Two-colour signals have no alleles. Beside alleles, the other results of genotyping are no samples."""
    if any(role in SIGNAL_ROLES for role in roles):
        roles[:] = [Role.IGNORE if role in ALLELE_ROLES else role for role in roles]
    elif any(role in ALLELE_ROLES for role in roles):
        ratios = _snp_ratio_columns(table, roles)
        for column, title in enumerate(table.titles):
            if roles[column] is None and column not in ratios and is_by_product_title(title):
                roles[column] = Role.IGNORE
    elif Role.INTENSITY_ONLY in roles:  # a table that describes a SNP array's markers
        for column, title in enumerate(table.titles):
            if roles[column] is None and measure_in(title) is None:
                roles[column] = Role.IGNORE


def _snp_ratio_columns(table: TextTable, roles: list[Role | None]) -> set[int]:
    """The unexplained columns that are titled as the ratios of a SNP array, or after a sample that has alleles."""
    titles = [title for title, role in zip(table.titles, roles, strict=True) if role in ALLELE_ROLES]
    samples = {(sample_in(title) or "").casefold() for title in titles} - {""}
    return {
        column
        for column, title in enumerate(table.titles if titles else ())
        if roles[column] is None and (is_log_r_ratio_title(title) or (sample_in(title) or title).casefold() in samples)
    }


def _confirm_label(role: Role, content: _Content) -> Role | None:
    """The role that a title suggests, if the cells bear it out."""
    if role is Role.NAME:
        return role
    if role is Role.SAMPLE:
        # Numbers that vary are the values of a sample that is called "sample".
        return role if content.is_text or len(set(content.filled)) == 1 else None
    return Role.IGNORE if content.is_text else role


def _is_annotation(title: str, content: _Content) -> bool:
    is_row_name = not title_key(title) and not content.has_fractions
    is_place_on_image = title_key(title) in ("x", "y") and content.is_non_negative
    return is_annotation_title(title) or content.is_index or is_row_name or is_place_on_image


def _ratios_titled_as_channels(table: TextTable, roles: list[Role | None], contents: list[_Content]) -> list[int]:
    """A channel with small values and no second channel holds the ratios of a sample called, say, "test"."""
    owners = {
        column: (channel_owner(table.titles[column]) or "").casefold()
        for column, role in enumerate(roles)
        if role in SIGNAL_ROLES
    }
    channel_counts = Counter(owners.values())
    return [column for column, owner in owners.items() if channel_counts[owner] == 1 and contents[column].is_small]


def _unlikely_samples(
    table: TextTable, columns: list[int], contents: list[_Content], snp_ratios: set[int]
) -> tuple[int, ...]:
    """Those of the unexplained columns that are not taken for samples."""
    final_ratios = _final_ratio_columns(table, columns, contents)
    if final_ratios or any(is_log_r_ratio_title(table.titles[column]) for column in snp_ratios):
        final_ratios |= snp_ratios
    has_log_ratios = any(content.is_log_ratio for content in contents)
    unlikely = []
    for column in columns:
        # Beside a column that is called just "log2", other numbers are the steps that led to it.
        is_intermediate = bool(final_ratios) and column not in final_ratios
        is_index = has_log_ratios and contents[column].is_shuffled_index
        is_shares = has_log_ratios and looks_like_shares(np.array(contents[column].numbers))
        if contents[column].is_text or is_intermediate or is_index or is_shares:
            unlikely.append(column)
    return tuple(unlikely)


def _final_ratio_columns(table: TextTable, columns: list[int], contents: list[_Content]) -> set[int]:
    """Those that are titled just `log2` or the like, or `M` beside the `A` of an MA plot."""
    has_a = any(title == "a" and not content.is_small for title, content in zip(table.keys, contents, strict=True))
    generic = [column for column in columns if is_generic_ratio_title(table.titles[column])]
    return {column for column in generic if "log" in table.keys[column] or (has_a and table.keys[column] == "m")}


def _without_redundant_roles(roles: list[Role], contents: list[_Content]) -> tuple[Role, ...]:
    """Of several ways to name and place a probe, only the best is kept."""
    redundant_roles = _redundant_coordinates(set(roles))
    names = [column for column, role in enumerate(roles) if role is Role.NAME]
    names.sort(key=lambda column: not contents[column].is_text)  # a name in words goes before a number
    sample_names = [column for column, role in enumerate(roles) if role is Role.SAMPLE]
    redundant_columns = {*names[1:], *sample_names[1:]}
    return tuple(
        Role.IGNORE if role in redundant_roles or column in redundant_columns else role
        for column, role in enumerate(roles)
    )


def _redundant_coordinates(roles: set[Role]) -> set[Role]:
    redundant = set()
    has_position = Role.START in roles or Role.POSITION in roles
    if Role.START in roles:
        redundant.add(Role.POSITION)
    if not has_position:
        redundant.add(Role.END)
    if Role.CHROMOSOME in roles and has_position:
        redundant.add(Role.LOCUS)
    elif Role.LOCUS in roles:
        redundant |= {Role.CHROMOSOME, Role.POSITION, Role.START, Role.END}
    return redundant


def _roles_without_header(contents: list[_Content]) -> tuple[Role, ...]:
    """By the order of BED files and of UCSC's tracks: chromosome, start, end, name."""
    roles = _coordinates_without_header(contents)
    for column, content in enumerate(contents):
        if column in roles:
            continue
        if content.has_fractions:
            roles[column] = Role.RATIO
        elif content.is_text and Role.NAME not in roles.values():
            roles[column] = Role.NAME
    return tuple(roles.get(column, Role.IGNORE) for column in range(len(contents)))


def _coordinates_without_header(contents: list[_Content]) -> dict[int, Role]:
    # The chromosome comes first, or second after a name or UCSC's bin.
    for column, (chromosome, start) in enumerate(pairwise(contents[:3])):
        if chromosome.is_chromosome and start.numbers and not start.is_text:
            has_end = column + 2 < len(contents) and not contents[column + 2].has_fractions
            if has_end:
                return {column: Role.CHROMOSOME, column + 1: Role.START, column + 2: Role.END}
            return {column: Role.CHROMOSOME, column + 1: Role.POSITION}
    return {}
