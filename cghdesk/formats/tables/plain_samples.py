"""The samples of a plain table: a column of ratios each, with or without alleles, or a pair of channels."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from cghdesk.formats.tables.alleles import (
    DIRECTION_OF_SNP_ARRAYS,
    empty_column_flags,
    filled_alleles,
    to_genotype,
    to_share,
)
from cghdesk.formats.tables.definitions import direction_of_title
from cghdesk.formats.tables.keys import unique_with_inverse
from cghdesk.formats.tables.plain_columns import SampleColumns, columns_by_sample
from cghdesk.formats.tables.reading import SampleValues, finite_median
from cghdesk.formats.tables.roles import ALLELE_ROLES, BACKGROUND_OF, Role
from cghdesk.formats.tables.scales import Scale, scale_to_read, to_linear_signal, to_log2
from cghdesk.formats.text.numbers import is_missing
from cghdesk.formats.text.table import Cells, TextTable
from cghdesk.model.account import SCALE_OF_SNP_ARRAYS, TEST_ON_TOP, Basis, Fact, Topic
from cghdesk.model.errors import InputError
from cghdesk.model.probes import Alleles, Channel, Floats, Mask
from cghdesk.model.progress import Progress

_CHANNEL_PAIRS = ((Role.TEST, Role.REFERENCE), (Role.CY5, Role.CY3))
_MAX_NEGATIVE_SHARE = 0.25  # of the signals in both channels; logs are negative more often


def read_samples(
    table: TextTable,
    roles: tuple[Role, ...],
    cells: Cells,
    *,
    probe_rows: Mask,
    are_roles_stated: bool,
    scale_of_title: Callable[[str], Fact],
    progress: Progress,
) -> tuple[SampleValues, ...]:
    """A sample with a bad column gets its problem, and costs no other."""
    default_name = _name_in_column(cells, roles.index(Role.SAMPLE), probe_rows) if Role.SAMPLE in roles else ""
    samples = []
    name_counts = Counter[str]()
    for group in columns_by_sample(table, roles):
        progress(1, f"Reading {table.file.path.name}")
        titles = {role: table.title(column) for role, column in group.columns.items()}
        name_counts[group.name] += 1
        name = group.name or default_name
        if name_counts[group.name] > 1:
            name = f"{group.name or min(titles.values())} ({name_counts[group.name]})"
        try:
            values: dict[Role, Floats] = {
                role: np.where(probe_rows, cells.numbers(column, probe_rows), np.nan)
                for role, column in group.columns.items()
                if role is not Role.GENOTYPE
            }
            alleles = _alleles(group, titles, values, cells, probe_rows)
            signal = _signal(group, are_roles_stated)
            if Role.RATIO in values:
                title = titles[Role.RATIO]
                has_alleles = any(role in ALLELE_ROLES for role in titles)
                scale, direction = _ratio_facts(title, scale_of_title(title), has_alleles=has_alleles)
                log2 = to_log2(values[Role.RATIO], scale_to_read(scale), title)
                sample = SampleValues(name=name, log2=log2, alleles=alleles, facts=(signal, scale, direction))
                samples.append(replace(sample, flags=empty_column_flags(alleles, has_alleles)))
            elif alleles:
                samples.append(SampleValues(name=name, alleles=alleles, facts=(signal,)))
            elif set(titles) <= set(ALLELE_ROLES):
                raise InputError(f"The column '{min(titles.values())}' holds no values.")
            else:
                direction = Fact(Topic.DIRECTION, TEST_ON_TOP, signal.basis, signal.origin)
                facts = (signal, direction) if Role.TEST in values else (signal,)
                samples.append(SampleValues(name=name, channels=_channels(values, titles), facts=facts))
        except InputError as error:
            samples.append(SampleValues(name=name, problem=str(error)))
    return tuple(samples)


def _alleles(
    group: SampleColumns, titles: dict[Role, str], values: dict[Role, Floats], cells: Cells, probe_rows: Mask
) -> Alleles | None:
    genotype = None
    if Role.GENOTYPE in titles:
        calls = np.where(probe_rows, cells.text(group.columns[Role.GENOTYPE]), b"")
        genotype = to_genotype(calls, cells.lines, titles[Role.GENOTYPE])
    share = to_share(values[Role.SHARE], titles[Role.SHARE]) if Role.SHARE in values else None
    return filled_alleles(share=share, difference=values.get(Role.DIFFERENCE), genotype=genotype)


def _ratio_facts(title: str, scale: Fact, *, has_alleles: bool) -> tuple[Fact, Fact]:
    """The scale and the direction. Beside alleles they are a SNP array's, unless another scale is named."""
    if not has_alleles and scale != SCALE_OF_SNP_ARRAYS:
        return scale, direction_of_title(title)
    is_usual = scale.basis is not Basis.STATED and scale.value == Scale.LOG2
    return SCALE_OF_SNP_ARRAYS if is_usual else scale, DIRECTION_OF_SNP_ARRAYS


def _signal(group: SampleColumns, is_stated: bool) -> Fact:
    """By the columns' numbers, for their titles would keep the sample's first name after it is renamed."""
    *others, last = (str(column + 1) for column in sorted(group.columns.values()))
    columns = f"columns {', '.join(others)} and {last}" if others else f"column {last}"
    return (
        Fact(Topic.SIGNAL, columns, Basis.STATED)
        if is_stated
        else Fact(Topic.SIGNAL, columns, Basis.READ, "the titles")
    )


def _name_in_column(cells: Cells, column: int, probe_rows: Mask) -> str:
    """The one name in a column of sample names."""
    if not probe_rows.any():
        return ""
    spellings, spelling_of_row = unique_with_inverse(cells.text(column)[probe_rows])
    names = [spelling.decode(errors="replace") for spelling in spellings]
    is_name = np.array([not is_missing(name) for name in names])
    named_rows = np.flatnonzero(is_name[spelling_of_row])
    if not len(named_rows):
        return ""
    first = spelling_of_row[named_rows[0]]
    other_rows = named_rows[spelling_of_row[named_rows] != first]
    if len(other_rows):
        # By line and not by name, for the message is stored with a sample.
        line = cells.lines[probe_rows][other_rows[0]]
        raise InputError(
            f"It lists several samples one under another (the second from line {line} on). "
            "Give each sample a column or a file of its own."
        )
    return names[first]


def _channels(values: dict[Role, Floats], titles: dict[Role, str]) -> tuple[Channel, ...]:
    pair = next((pair for pair in _CHANNEL_PAIRS if set(pair) <= set(values)), None)
    if pair is None:
        title = next(iter(titles.values()))
        raise InputError(f"The column '{title}' lacks its other channel. A pair is NAME.test and NAME.ref.")
    channels = []
    for role in pair:
        background = values.get(BACKGROUND_OF[role]) if role in BACKGROUND_OF else None
        signal = values[role] if background is None else values[role] - background
        channels.append(Channel(to_linear_signal(signal, titles[role]), finite_median(background)))
    if all(_negative_share(channel.signal) > _MAX_NEGATIVE_SHARE for channel in channels):
        raise InputError(f"'{titles[pair[0]]}' and '{titles[pair[1]]}' are often negative: they are no intensities.")
    return tuple(channels)


def _negative_share(signal: Floats) -> float:
    return float(np.mean(signal[np.isfinite(signal)] < 0))
