"""Finds rows by their text and numbers. 64-bit hashes stand in for those, because sorting a million names is slow."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cghdesk.model.probes import Integers

Keys = NDArray[np.uint64]
_MULTIPLIER = 0x9E3779B97F4A7C15  # 2^64 over the golden ratio. It is odd, so multiplying by it loses no bits.
_WORD_BYTES = 8


def row_keys(*columns: NDArray[Any]) -> Keys:
    """A hash of each row, equal for rows that are equal in every column."""
    keys = np.zeros(len(columns[0]), np.uint64)
    for column in columns:
        column_hash = np.zeros_like(keys)
        # The last word first: a text's padding then hashes to zero, so the column's width does not matter.
        for word in _as_words(column).T[::-1]:
            column_hash = _mix_bits(column_hash + word)
        keys = _mix_bits(keys + np.uint64(1)) + column_hash
    return keys


def _as_words(column: NDArray[Any]) -> Keys:
    """Each cell as a row of 64-bit words."""
    if column.dtype.kind == "S":
        width = max(math.ceil(column.itemsize / _WORD_BYTES), 1)
        return column.astype(f"S{_WORD_BYTES * width}").view(np.uint64).reshape(len(column), width)
    # Adding zero widens to float64 and turns -0.0 into 0.0. NaN has many bit patterns, so -1 stands in for it.
    numbers = np.where(np.isnan(column), -1.0, column + np.float64(0))
    return numbers.view(np.uint64)[:, None]


def _mix_bits(words: Keys) -> Keys:
    """An xorshift-multiply hash. It is one to one, and zero stays zero."""
    for _ in range(2):
        words = (words ^ (words >> np.uint64(31))) * np.uint64(_MULTIPLIER)
    return words


def unique_with_inverse(column: NDArray[Any]) -> tuple[NDArray[Any], Integers]:
    """A column's different values, in no particular order, and each row's index among them."""
    keys = row_keys(column)
    sorted_keys = np.sort(keys)
    is_new = np.concatenate([[True], sorted_keys[1:] != sorted_keys[:-1]])
    unique_keys = sorted_keys[is_new]
    inverse = np.searchsorted(unique_keys, keys)
    example_rows = np.empty(len(unique_keys), np.int64)
    example_rows[inverse] = np.arange(len(keys))
    return column[example_rows], inverse


def find_rows(keys: Keys, among: Keys) -> Integers:
    """For each key, the first row of `among` that has it, or -1."""
    if not len(among):
        return np.full(len(keys), -1)
    order = np.argsort(among, kind="stable")
    nearest = np.minimum(np.searchsorted(among[order], keys), len(among) - 1)
    rows = order[nearest]
    return np.where(among[rows] == keys, rows, -1)


def take_rows(column: NDArray[Any], rows: Integers) -> NDArray[Any]:
    """The cells at the result of `find_rows`. A row of -1 gives an empty text, False or NaN."""
    if column.dtype.kind == "S":
        return np.where(rows >= 0, column[rows], b"")
    if column.dtype.kind == "b":
        return (rows >= 0) & column[rows]
    return np.where(rows >= 0, column[rows], np.nan)
