"""Finds rows by their text and numbers. Hashes stand in for them, for sorting a million names is slow."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cghdesk.model.probes import Integers

Keys = NDArray[np.uint64]
_ODD = 0x9E3779B97F4A7C15  # 2^64 over the golden ratio


def _mixed(words: Keys) -> Keys:
    """One to one, and zero stays zero, so that the padding after a text counts for nothing."""
    for _ in range(2):
        words = (words ^ (words >> np.uint64(31))) * np.uint64(_ODD)
    return words


def keys_of(*columns: NDArray[Any]) -> Keys:
    """Equal for rows that are equal in every column."""
    keys = np.zeros(len(columns[0]), np.uint64)
    for column in columns:
        if column.dtype.kind == "S":
            count = max(-(-column.itemsize // 8), 1)
            words = column.astype(f"S{8 * count}").view(np.uint64).reshape(len(column), count)
        else:
            words = np.where(np.isnan(column), -1.0, column + np.float64(0)).view(np.uint64)[:, None]
        folded = np.zeros_like(keys)
        for word in words.T[::-1]:
            folded = _mixed(folded + word)
        keys = _mixed(keys + np.uint64(1)) + folded
    return keys


def distinct(column: NDArray[Any]) -> tuple[NDArray[Any], Integers]:
    """A column's different values, and which of them each row has."""
    keys = keys_of(column)
    ordered = np.sort(keys)
    different = ordered[np.concatenate([[True], ordered[1:] != ordered[:-1]])]
    which = np.searchsorted(different, keys)
    rows = np.empty(len(different), np.int64)
    rows[which] = np.arange(len(keys))
    return column[rows], which


def lookup(keys: Keys, among: Keys) -> Integers:
    """For each key, the first row of `among` that has it, or -1."""
    if not len(among):
        return np.full(len(keys), -1)
    order = np.argsort(among, kind="stable")
    rows = order[np.minimum(np.searchsorted(among[order], keys), len(among) - 1)]
    return np.where(among[rows] == keys, rows, -1)


def taken(column: NDArray[Any], rows: Integers) -> NDArray[Any]:
    """The rows that a lookup found, and an empty value for the others."""
    return np.where(rows >= 0, column[rows], {"S": b"", "b": False}.get(column.dtype.kind, np.nan))  # type: ignore[call-overload]
