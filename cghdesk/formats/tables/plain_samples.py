"""The samples of a plain table: a column of ratios each, or a pair of channels."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from cghdesk.formats.joining.keys import distinct
from cghdesk.formats.tables import scales
from cghdesk.formats.tables.reading import Sample, median_of
from cghdesk.formats.tables.roles import VALUE_ROLES, channel_owner, is_lone_ratio
from cghdesk.formats.text.numbers import Texts, is_missing
from cghdesk.formats.text.table import Cells, Table
from cghdesk.model.errors import InputError
from cghdesk.model.probes import Channel, Floats, Mask
from cghdesk.model.progress import Progress

_PAIRS = (("test", "reference"), ("cy5", "cy3"))
_MOST_NEGATIVE = 0.25  # of the signals in both channels; logs are negative more often


def samples_of(
    table: Table, roles: tuple[str, ...], cells: Cells, needed: Mask, scale_of: Callable[[str], str], progress: Progress
) -> tuple[Sample, ...]:
    """A sample with a bad column gets its problem, and costs no other."""
    own = _only_name(cells.text(roles.index("sample"))[needed]) if "sample" in roles and needed.any() else ""
    samples, seen = [], Counter[str]()
    for name, columns in _groups(table, roles):
        progress(1, f"Reading {table.file.path.name}")
        titles = {role: table.title(column) for role, column in columns.items()}
        seen[name] += 1
        label = (name or own) if seen[name] == 1 else f"{name or min(titles.values())} ({seen[name]})"
        try:
            values = {role: np.where(needed, cells.numbers(column, needed), np.nan) for role, column in columns.items()}
            if "ratio" in columns:
                sample = Sample(log2=scales.to_log2(values["ratio"], scale_of(titles["ratio"]), titles["ratio"]))
            else:
                sample = Sample(channels=_channels(values, titles))
        except InputError as error:
            sample = Sample(problem=str(error))
        samples.append(replace(sample, name=label))
    return tuple(samples)


def _only_name(column: Texts) -> str:
    names = sorted(text for name in distinct(column)[0] if not is_missing(text := name.decode(errors="replace")))
    if len(names) > 1:
        raise InputError(
            f"It lists several samples one under another ('{names[0]}', '{names[1]}'). "
            "Give each sample a column or a file of its own."
        )
    return names[0] if names else ""


def _groups(table: Table, roles: tuple[str, ...]) -> list[tuple[str, dict[str, int]]]:
    """Each sample's name and its columns by role. Channels pair by their titles, or else in order."""
    groups: dict[tuple[str | None, int], tuple[str, dict[str, int]]] = {}
    seen = Counter[tuple[str | None, str]]()
    for column, (role, title) in enumerate(zip(roles, table.titles, strict=True)):
        if role == "ratio":
            unnamed = (not title or is_lone_ratio(title)) and roles.count("ratio") == 1
            groups[role, -column] = "" if unnamed else table.title(column), {role: column}
        elif role in VALUE_ROLES:
            owner = channel_owner(title)
            pair = owner and owner.casefold()
            seen[pair, role] += 1
            groups.setdefault((pair, seen[pair, role]), (title if owner is None else owner, {}))[1][role] = column
    return list(groups.values())


def _channels(values: dict[str, Floats], titles: dict[str, str]) -> tuple[Channel, ...]:
    pair = next((pair for pair in _PAIRS if set(pair) <= set(values)), None)
    if pair is None:
        title = next(iter(titles.values()))
        raise InputError(f"The column '{title}' lacks its other channel. A pair is NAME.test and NAME.ref.")
    channels = []
    for role in pair:
        background = values.get(f"{role}_background")
        signal = scales.linear_signal(values[role] - (0 if background is None else background), titles[role])
        channels.append(Channel(signal, median_of(background)))
    if all(np.mean(channel.signal[np.isfinite(channel.signal)] < 0) > _MOST_NEGATIVE for channel in channels):
        raise InputError(f"'{titles[pair[0]]}' and '{titles[pair[1]]}' are often negative: they are no intensities.")
    return tuple(channels)
