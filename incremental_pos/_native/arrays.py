"""Growing, copying and shrinking arrays whose unused end is zeros."""

import json
import math
import mmap
from contextlib import suppress
from typing import Any

import numpy as np

_STRETCH = 1 << 16
_LARGE = 1 << 20


def _bytes(array: np.ndarray) -> np.ndarray:
    return array.reshape(-1).view(np.uint8)


def trimmed(array: np.ndarray) -> np.ndarray:
    """A view without the zeros at the end, which are only room to grow."""
    raw = _bytes(array)
    for stop in range(len(raw), 0, -_STRETCH):
        start = max(stop - _STRETCH, 0)
        if raw[start:stop].max():
            used = start + len(raw[start:stop].tobytes().rstrip(b"\0"))
            return array[: -(-used * len(array) // len(raw))]
    return array[:0]


def zeros(shape: tuple[int, ...], dtype: np.dtype) -> np.ndarray:
    """Zeros that take no memory until they are written. From the heap, large ones would, and leave holes."""
    if (size := math.prod(shape) * dtype.itemsize) < _LARGE:
        return np.zeros(shape, dtype)
    try:
        pages = mmap.mmap(-1, size, access=mmap.ACCESS_COPY)
    except OSError as error:
        raise MemoryError(f"There is no room for {size:,} more bytes.") from error
    with suppress(AttributeError, OSError):  # Only Linux has huge pages, which make lookups quicker.
        pages.madvise(mmap.MADV_HUGEPAGE)
    return np.ndarray(shape, dtype, pages)


def copied(array: np.ndarray, length: int = 0) -> np.ndarray:
    """A copy of at least this length."""
    copy = zeros((max(length, len(array)), *array.shape[1:]), array.dtype)
    used = _bytes(trimmed(array))
    _bytes(copy)[: len(used)] = used
    return copy


def enlarged(array: np.ndarray, length: int) -> np.ndarray:
    return array if len(array) >= length else copied(array, length)


def narrowed(array: np.ndarray) -> np.ndarray:
    """A copy in a smaller type, if one holds every value exactly."""
    array = np.array(array, order="C")
    if array.size and array.itemsize > 1 and 0 <= (most := array.max()) < 2**32:
        kind = np.min_scalar_type(int(most))
        if kind.itemsize < array.itemsize and array.min() >= 0:
            small = array.astype(kind)
            if array.dtype.kind != "f" or (small == array).all():
                return small
    return array


def check_below(indices: np.ndarray, limit: int) -> None:
    if indices.size and not 0 <= indices.min() <= indices.max() < limit:
        raise ValueError("an index is out of range")


def pack_json(value: Any) -> np.ndarray:
    return np.frombuffer(json.dumps(value).encode(), np.uint8)


def unpack_json(array: np.ndarray) -> Any:
    return json.loads(array.tobytes())
