"""The hash table, lists, lanes, alias tables, the random streams and the small helpers for arrays."""

import math

import numpy as np
import pytest
from attrs import evolve
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from incremental_pos._native import lanes, lists
from incremental_pos._native.arrays import enlarged, narrowed, trimmed, zeros
from incremental_pos._native.compiled import loop
from incremental_pos._native.rng import ALIAS_SLOT, build_alias_table, draw, new_rng
from incremental_pos._native.table import add, find, new_table, remove, row_type


@loop
def _toggle(table, left, right, shape):
    """Removes a key that is there, or adds one that is not. Returns the row that it was found in."""
    row = find(table, left, right, shape)
    if row:
        remove(table, row)
    else:
        add(table, left, right, shape)
    return row


@loop
def _level_and_draw(slots, start, stream, drawn):
    total = build_alias_table(slots, start, len(slots))
    for index in range(len(drawn)):
        drawn[index] = draw(slots, start, len(slots), stream)
    return total


@loop
def _log(x):
    return lanes.highest(lanes.log(lanes.spread(x)))


@pytest.mark.parametrize("room", [2, 5, 29, 240])
def test_a_crowded_table_behaves_as_a_dict(room):
    empty = new_table(row_type())
    slots = np.zeros(1 << (room + 1).bit_length(), np.int32)
    table = evolve(empty, rows=np.zeros(room + 1, empty.rows.dtype), slots=slots)
    rng, held = np.random.default_rng(room), {}
    for _ in range(5000):
        if len(held) == room or (held and rng.random() < 0.3):
            key = list(held)[rng.integers(len(held))]
        else:
            key = tuple(rng.integers([0, 0, 1], [40, 40, 6]).tolist())
        row = _toggle(table, *key)
        assert row == held.pop(key, 0)
        if not row:
            rows = table.rows
            (held[key],) = np.flatnonzero((rows["parent"] == key[:2]).all(axis=1) & (rows["shape"] == key[2]))
        assert table.header["size"][0] == np.count_nonzero(table.slots) == len(held)
    assert table.header["top"][0] == room


@given(st.lists(st.sampled_from([0.25, 1, 1, 2, 3, 1000]) | st.floats(0.01, 1e6), min_size=1, max_size=60))
def test_an_alias_table_gives_each_item_its_share(weights):
    start, size, shares = 2, len(weights), np.array(weights) / sum(weights)
    slots, drawn = np.zeros(start + size, ALIAS_SLOT), np.zeros(20_000, np.int64)
    slots["own"][start:], slots["keep"][start:] = np.arange(size), weights
    assert _level_and_draw(slots, start, new_rng(1, "test"), drawn) == pytest.approx(sum(weights))
    keep = slots["keep"][start:].clip(max=1)
    assert (keep + np.bincount(slots["other"][start:], 1 - keep, size)) / size == pytest.approx(
        shares, abs=1e-6
    )
    assert np.bincount(drawn, minlength=size) / len(drawn) == pytest.approx(shares, abs=0.015)


def test_each_seed_and_purpose_has_its_own_stream():
    assert len({new_rng(seed, purpose)[0] for seed in (0, 1, 2**63 - 1) for purpose in "ab"}) == 6


def test_the_logarithm_of_lanes_is_as_close_as_it_says():
    for x in [*np.geomspace(1e-12, 1e12, 5000), 1.0, 2.0, 1.9999999]:
        assert abs(_log(x) - math.log(x)) < 0.0002


@given(arrays(st.sampled_from(["i4", "i8", "u8", "f4", "f8"]), st.integers(0, 5)))
def test_narrowing_and_trimming_lose_nothing(array):
    assert np.array_equal(narrowed(array).astype(array.dtype), array, equal_nan=True)
    kept = trimmed(np.concatenate([array, np.zeros(70_000, array.dtype)]))
    assert kept.tobytes().ljust(array.nbytes, b"\0") == array.tobytes()


@loop
def _compute(x, y, out):
    a, b = lanes.load(x, 1), lanes.load(y, (1, 0))
    lanes.store(out, (0, 0), (2 - a) * b / 3 + lanes.sqrt(lanes.maximum(a, 0)) - lanes.minimum(a, b))
    return lanes.total(a), lanes.highest(a), lanes.first_equal(a, lanes.highest(a)), lanes.first_equal(a, 99)


@given(arrays("f4", (3, 17), elements=st.floats(-8, 8, width=32)))
def test_lanes_compute_as_numpy_does(numbers):
    a, b, out = numbers[0, 1:], numbers[1, :16], np.zeros((1, 16), np.float32)
    assert _compute(numbers[0], numbers, out) == pytest.approx((a.sum(), a.max(), a.argmax(), 16), abs=1e-4)
    assert out[0] == pytest.approx((2 - a) * b / 3 + np.sqrt(a.clip(0)) - np.minimum(a, b), abs=1e-4)


@loop
def _edit(held, owner, place, value):
    if place < 0:
        place = lists.append(held, owner)
        held.entries[held.spans[owner].start + place] = value
    else:
        lists.discard(held, owner, place)
    return lists.has_room(held, 1)


def test_lists_behave_as_python_lists():
    rng, plain = np.random.default_rng(1), [[] for _ in range(9)]
    held = lists.with_room(lists.new_lists(np.dtype("i8")), 9, 1)
    for value in range(20_000):
        owner = int(rng.random() ** 3 * 9)
        place = int(rng.integers(len(plain[owner]))) if plain[owner] and rng.random() < 0.45 else -1
        if place < 0:
            plain[owner].append(value)
        else:
            plain[owner][place] = plain[owner][-1]
            plain[owner].pop()
        if not _edit(held, owner, place, value):
            held = lists.with_room(held, 9, 1)
    for each in (held, lists.packed(held)):
        lists.check_lists(each)
        assert [each.entries[start : start + size].tolist() for start, size, _ in each.spans] == plain


@loop
def _ends(values, table, index):
    values[-1] += table[index, index]
    return values[-1], values[index], values[1:-1].sum()


def test_kernels_index_as_python_does_where_only_constants_are_negative():
    assert _ends(np.arange(5), np.diag([7, 8, 9]), 1) == (12, 1, 6)


def test_a_large_array_is_writable_zeros_and_keeps_its_values_as_it_grows():
    array = zeros((100_000, 4), np.dtype("f4"))
    assert not array.any()
    array[[0, 70_000]] = 3
    grown = enlarged(array, 300_000)
    assert (grown.shape, np.flatnonzero(grown[:, 0]).tolist()) == ((300_000, 4), [0, 70_000])
