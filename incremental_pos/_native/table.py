"""A hash table of counted rows, each of which joins two parents.

A context joins two words, a word-context pair joins a context and a word, and an n-gram joins the
two shorter n-grams that overlap in it. In a linked table each parent can list its children, so
forgetting it takes time in proportion to what is forgotten. Row 0 stands for "none".
"""

from typing import Any

import numpy as np
from attrs import evolve, frozen

from incremental_pos._native.arrays import enlarged, zeros
from incremental_pos._native.bundle import Bundle
from incremental_pos._native.compiled import inline, loop, prefetch, step

LEFT, RIGHT = 0, 1
LISTS_PER_PARENT = 4
FREE = 0  # The shape of a row that is not in use.
_MOST_LOAD = 2 / 3  # The share of the slots that may be full.
_HEADER = np.dtype([("size", "i8"), ("top", "i8"), ("free", "i8")])
_LINKS = np.dtype([("next", "i4", (2,)), ("previous", "i4", (2,))])


def row_type(*fields: tuple[Any, ...]) -> np.dtype:
    return np.dtype([("parent", "i4", (2,)), ("shape", "i1"), ("seen", "u4"), ("count", "f8"), *fields])


@frozen(eq=False, slots=False)
class Table(Bundle):
    rows: np.ndarray
    slots: np.ndarray  # The hash index. A slot has a row's number, and above that the high bits of its hash.
    links: np.ndarray  # [row]: its place among the children of each parent.
    first: np.ndarray  # The first row of each list of children.
    header: np.ndarray  # Rows in use, the highest row ever used, and the head of a chain of free ones.
    linked: bool  # Links cost time and memory, and only a table that forgets needs them.


def new_table(rows: np.dtype, linked: bool = False) -> Table:
    links, first = np.zeros(0, _LINKS), np.zeros(0, np.int32)
    return Table(np.zeros(1, rows), np.zeros(1, np.int32), links, first, np.zeros(1, _HEADER), linked)


def used_rows(table: Table) -> np.ndarray:
    """All up to the highest that was ever used, free ones too."""
    return table.rows[: table.header["top"][0] + 1]


def with_room(table: Table, more: int) -> Table:
    rows, top = len(table.rows), int(table.header["top"][0])
    if (needed := top + more + 1) > rows:
        # Rows take no memory until they are used, while copying them takes twice theirs, so growth leaps.
        table = evolve(table, rows=enlarged(table.rows, max(needed, 512, 2 * rows, min(16 * rows, 1 << 21))))
    return reindexed(table, more) if needed > _MOST_LOAD * len(table.slots) else table


def with_parents(table: Table, *parents: Table) -> Table:
    if not table.linked:
        return table
    lists = LISTS_PER_PARENT * max(len(parent.rows) for parent in parents)
    return evolve(table, links=enlarged(table.links, len(table.rows)), first=enlarged(table.first, lists))


def reindexed(table: Table, more: int = 0) -> Table:
    slots = 1 << (2 * (int(table.header["top"][0]) + more) + 1024).bit_length()
    table = evolve(table, slots=zeros((slots,), table.slots.dtype))
    _index_all(table)
    return table


def relinked(table: Table) -> Table:
    """Works out `next`, `first` and the index, which are not stored, from `previous`."""
    rows = int(table.header["top"][0]) + 1
    links = enlarged(table.links, rows * table.linked)
    previous = links["previous"]
    first = np.zeros(-previous.min(initial=0) + table.linked, np.int32)
    for side in (LEFT, RIGHT):
        heads, others = np.flatnonzero(previous[:, side] < 0), np.flatnonzero(previous[:, side] > 0)
        first[-previous[heads, side]] = heads
        links["next"][previous[others, side], side] = others
    return reindexed(evolve(table, rows=enlarged(table.rows, rows), links=links, first=first))


@loop
def _index_all(table: Table) -> None:
    for row in range(1, top(table)):
        prefetch(table.slots, _slot(table, _row_hash(table, min(row + 16, top(table) - 1))))
        if table.rows[row].shape != FREE:
            _index(table, row)


@inline
def size(table: Table) -> int:
    return table.header[0].size


@inline
def top(table: Table) -> int:
    """Every row in use is below this."""
    return table.header[0].top + 1


@inline
def has_room(table: Table, more: int) -> bool:
    return top(table) + more <= len(table.rows) and top(table) + more <= _MOST_LOAD * len(table.slots)


@inline
def hash_of(left: int, right: int, shape: int) -> Any:
    """31 bits."""
    bits = np.uint64((np.int64(left) << 32) + right + (np.int64(shape) << 60)) * np.uint64(0x9E3779B97F4A7C15)
    return np.int64(((bits ^ (bits >> np.uint64(32))) * np.uint64(0xBF58476D1CE4E5B9)) >> np.uint64(33))


@inline
def _row_hash(table: Table, row: int) -> int:
    entry = table.rows[row]
    return hash_of(entry.parent[LEFT], entry.parent[RIGHT], entry.shape)


@inline
def _mask(table: Table) -> int:
    return len(table.slots) - 1


@inline
def _slot(table: Table, number: int) -> Any:
    return np.uint64(number & _mask(table))


@inline
def find(table: Table, left: int, right: int, shape: int) -> int:
    hashed = probe = hash_of(left, right, shape)
    while table.slots[_slot(table, probe)]:
        held = table.slots[_slot(table, probe)]
        if held ^ hashed <= _mask(table):
            entry = table.rows[_slot(table, held)]
            if (entry.parent[LEFT] == left) & (entry.parent[RIGHT] == right) & (entry.shape == shape):
                return held & _mask(table)
        probe += 1
    return 0


@inline
def prefetch_slot(table: Table, left: int, right: int, shape: int) -> None:
    """Warms the cache for `prefetch_row` or `find`. Most of a lookup's time is waiting for memory."""
    prefetch(table.slots, _slot(table, hash_of(left, right, shape)))


@inline
def prefetch_row(table: Table, left: int, right: int, shape: int) -> int:
    """The row that `find` will most likely give. It is fetched, but not waited for."""
    hashed = hash_of(left, right, shape)
    first, second = table.slots[_slot(table, hashed)], table.slots[_slot(table, hashed + 1)]
    row = (
        first if first ^ hashed <= _mask(table) else second if second ^ hashed <= _mask(table) else 0
    ) & _mask(table)
    prefetch(table.rows, row)
    return row


@inline
def _index(table: Table, row: int) -> None:
    hashed = probe = _row_hash(table, row)
    while table.slots[_slot(table, probe)]:
        probe += 1
    table.slots[_slot(table, probe)] = hashed & ~_mask(table) | row


@step
def add(table: Table, left: int, right: int, shape: int) -> int:
    header = table.header[0]
    row = header.free
    if row:
        header.free = table.rows[row].parent[LEFT]
    else:
        row = header.top = header.top + 1
    header.size += 1
    entry = table.rows[row]
    entry.parent[LEFT], entry.parent[RIGHT], entry.shape = left, right, shape
    _index(table, row)
    return row


@step
def remove(table: Table, row: int) -> None:
    """Blanks a row and frees it for reuse. Its children must be gone already."""
    entry = table.rows[row]
    gap = _row_hash(table, row)
    while table.slots[_slot(table, gap)] & _mask(table) != row:
        gap += 1
    # Close the gap, or later searches would stop at it.
    probe = gap + 1
    while table.slots[_slot(table, probe)]:
        held = table.slots[_slot(table, probe)]
        if (probe - _row_hash(table, held & _mask(table))) & _mask(table) >= probe - gap:
            table.slots[_slot(table, gap)], gap = held, probe
        probe += 1
    table.slots[_slot(table, gap)] = 0
    for side in range(2 * table.linked):
        _unlink(table, row, side)
    table.rows[row] = table.rows[0]
    header = table.header[0]
    entry.parent[LEFT], header.free = header.free, row
    header.size -= 1


@inline
def first_child(table: Table, parent: int, which: int) -> int:
    return table.first[LISTS_PER_PARENT * parent + which]


@step
def link(table: Table, row: int, which: int) -> None:
    """Puts a row first in list `which` of its left parent, and in the next list of its right one."""
    for side in range(2 * table.linked):
        head, links = LISTS_PER_PARENT * table.rows[row].parent[side] + which + side, table.links[row]
        links.next[side], links.previous[side] = table.first[head], -head
        if table.first[head]:
            table.links[table.first[head]].previous[side] = row
        table.first[head] = row


@inline
def _unlink(table: Table, row: int, side: int) -> None:
    links = table.links[row]
    before, after = links.previous[side], links.next[side]
    if before < 0:
        table.first[-before] = after
    else:
        table.links[before].next[side] = after
    if after:
        table.links[after].previous[side] = before
    links.previous[side] = links.next[side] = 0
