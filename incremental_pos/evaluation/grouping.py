"""Counting without sorting, and without a table of every word by every category."""

from typing import NamedTuple

import numpy as np

from incremental_pos._native.compiled import loop
from incremental_pos.evaluation.confusion import extent


class Groups(NamedTuple):
    """Rows that are alike, with the groups numbered in the order in which they first occur."""

    numbers: np.ndarray  # for each row, its group
    firsts: np.ndarray  # for each group, its first row
    sizes: np.ndarray  # for each group, how many rows


def group(left: np.ndarray, right: np.ndarray | None = None) -> Groups:
    """Groups rows by one column of whole numbers, or by two."""
    right = left if right is None else right
    if len(left) != len(right):
        raise ValueError(f"Columns of {len(left)} and {len(right)} rows can't be grouped.")
    rows = len(left)
    heads = np.full(1 << max(rows // 4, 1023).bit_length(), -1, np.int32)
    numbers, firsts, following = (np.empty(rows, np.int32) for _ in range(3))
    keys, sizes = (np.empty(rows, np.int64) for _ in range(2))
    found = _group(_column(left), _column(right), heads, following, keys, numbers, firsts, sizes)
    return Groups(numbers, firsts[:found], sizes[:found])


def majority(keys: np.ndarray, values: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """For each key up to the largest, its commonest value, or -1. A tie goes to the one met first."""
    pairs = group(keys, values)
    size = len(pairs.firsts) + 1
    # One number that orders by count, and then by which was met first. Its remainder tells the pair.
    merits = np.bincount(pairs.numbers, counts).astype(np.int64) * size + np.arange(size - 1, 0, -1)
    best = np.zeros(extent(keys), np.int64)
    np.maximum.at(best, keys.take(pairs.firsts), merits)
    return np.append(values.take(pairs.firsts), -1).take(size - 1 - best % size)


def companions(items: np.ndarray, sets: np.ndarray) -> np.ndarray:
    """For each item, how many others share at least one set with it. Each row is a membership, and each
    item has at least one.
    """
    members = np.zeros((extent(sets), extent(items) // 64 + 1), np.uint64)  # A bit for each item.
    np.bitwise_or.at(members, (sets, items // 64), np.uint64(1) << (items % 64).astype(np.uint64))
    order = np.argsort(items)
    met = np.bitwise_or.reduceat(members[sets[order]], items[order].searchsorted(np.arange(extent(items))))
    return np.bitwise_count(met).sum(axis=1, dtype=np.int64) - 1


def _column(numbers: np.ndarray) -> np.ndarray:
    """One array type for every call, so that the kernel is compiled once."""
    column = np.ascontiguousarray(numbers, np.int32)
    return column if column.flags.writeable else column.copy()


@loop
def _group(
    left: np.ndarray,
    right: np.ndarray,
    heads: np.ndarray,
    following: np.ndarray,
    keys: np.ndarray,
    numbers: np.ndarray,
    firsts: np.ndarray,
    sizes: np.ndarray,
) -> int:
    """A hash table of chains, each from `heads` through `following`. Returns how many groups there are."""
    found = 0
    for row in range(len(left)):
        key = np.int64(right[row]) * 2**32 + left[row]
        bucket = int(left[row] + 40506 * np.int64(right[row])) & (len(heads) - 1)
        number, previous = int(heads[bucket]), -1
        while number >= 0 and keys[number] != key:
            number, previous = int(following[number]), number
        if number < 0:
            # Joining at the far end leaves the early, common groups at the front of their bucket.
            if previous < 0:
                heads[bucket] = found
            else:
                following[previous] = found
            number = found
            keys[number], firsts[number], sizes[number], following[number] = key, row, 0, -1
            found += 1
        numbers[row] = number
        sizes[number] += 1
    return found
