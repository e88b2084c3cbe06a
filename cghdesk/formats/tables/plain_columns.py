"""Which of a plain table's columns belong to one sample."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from cghdesk.formats.tables.allele_titles import sample_in
from cghdesk.formats.tables.roles import ALLELE_ROLES, CHANNEL_ROLES, Role, channel_owner, is_generic_ratio_title
from cghdesk.formats.text.table import Column, TextTable


@dataclass
class SampleColumns:
    name: str  # empty where the titles do not say whose the values are
    columns: dict[Role, int] = field(default_factory=dict)


def columns_by_sample(table: TextTable, roles: tuple[Role, ...]) -> list[SampleColumns]:
    samples = _ratios_and_channels(table, roles)
    _add_alleles(table, roles, samples)
    return sorted(samples, key=lambda sample: min(sample.columns.values()))


def unowned_alleles(table: TextTable, roles: tuple[Role, ...]) -> Column:
    """The first column of alleles that could be any of several samples'."""
    owned = {column for sample in columns_by_sample(table, roles) for column in sample.columns.values()}
    return next((column for column, role in enumerate(roles) if role in ALLELE_ROLES and column not in owned), None)


def _ratios_and_channels(table: TextTable, roles: tuple[Role, ...]) -> list[SampleColumns]:
    """Channels pair by the sample that their titles name, or else in order: the nth test with the nth reference."""
    samples = []
    pairs: dict[tuple[str | None, int], SampleColumns] = {}
    channel_counts = Counter[tuple[str | None, Role]]()
    has_one_ratio = roles.count(Role.RATIO) == 1
    for column, (role, title) in enumerate(zip(roles, table.titles, strict=True)):
        if role is Role.RATIO:
            is_unnamed = has_one_ratio and (not title or is_generic_ratio_title(title))
            samples.append(SampleColumns("" if is_unnamed else table.title(column), {role: column}))
        elif role in CHANNEL_ROLES:
            owner = channel_owner(title)
            owner_key = None if owner is None else owner.casefold()
            channel_counts[owner_key, role] += 1
            pair = (owner_key, channel_counts[owner_key, role])
            if pair not in pairs:
                pairs[pair] = SampleColumns(title if owner is None else owner)
                samples.append(pairs[pair])
            pairs[pair].columns[role] = column
    return samples


def _add_alleles(table: TextTable, roles: tuple[Role, ...], samples: list[SampleColumns]) -> None:
    """Alleles go to the sample that their title names. Others go in order, if each sample then gets one."""
    columns = [column for column, role in enumerate(roles) if role in ALLELE_ROLES]
    if not columns:
        return
    by_name: dict[str, list[SampleColumns]] = defaultdict(list)
    for sample in samples:
        sample.name = sample_in(sample.name) or sample.name
        by_name[sample.name.casefold()].append(sample)
    unnamed: dict[Role, list[int]] = defaultdict(list)
    for column in columns:
        if name := sample_in(table.titles[column]):
            _sample_without(roles[column], name, by_name[name.casefold()], samples).columns[roles[column]] = column
        else:
            unnamed[roles[column]].append(column)
    for role, own_columns in unnamed.items():
        if not samples:
            samples += [SampleColumns(_name_of_alleles(table.titles[column])) for column in own_columns]
        lacking = [sample for sample in samples if role not in sample.columns]
        if len(lacking) == len(own_columns):
            for sample, column in zip(lacking, own_columns, strict=True):
                sample.columns[role] = column


def _sample_without(
    role: Role, name: str, namesakes: list[SampleColumns], samples: list[SampleColumns]
) -> SampleColumns:
    """The first sample of a name that has no such column yet, or else a new one."""
    if all(role in sample.columns for sample in namesakes):
        namesakes.append(SampleColumns(name))
        samples.append(namesakes[-1])
    return next(sample for sample in namesakes if role not in sample.columns)


def _name_of_alleles(title: str) -> str:
    """A title that names no measure is the sample's name."""
    return title if sample_in(title) is None else ""
