"""Lets kernels take a frozen attrs class of arrays and numbers, and read its fields by name.

A named tuple would do, but numba copies all of one into every call. A bundle is one pointer, to a
list of its arrays' addresses and sizes. That nearly halves compiling, and makes `learn_one`
more than twice as fast.
"""

from collections.abc import Iterator, Mapping
from functools import cache, cached_property
from typing import Any, Self
from zlib import crc32

import attrs
import numba
import numpy as np
from llvmlite import ir
from numba.core import types
from numba.core.typing.templates import AttributeTemplate
from numba.extending import NativeValue, infer_getattr, lower_getattr_generic, models, register_model, unbox
from numba.np.arrayobj import populate_array

_WORD = ir.IntType(64)
_NUMBERS = {bool: types.boolean, int: types.int64, float: types.float64}


class Bundle:
    """Base of the stages' classes. Fields are contiguous arrays, numbers, or other bundles."""

    def fields(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in attrs.fields(type(self))}  # type: ignore[arg-type]

    def arrays(self, prefix: str = "") -> Iterator[tuple[str, np.ndarray]]:
        """Every array in this bundle and those inside it, by dotted name."""
        for name, value in self.fields().items():
            if isinstance(value, Bundle):
                yield from value.arrays(f"{prefix}{name}.")
            elif isinstance(value, np.ndarray):
                yield prefix + name, value

    def with_arrays(self, arrays: Mapping[str, np.ndarray], prefix: str = "") -> Self:
        """A copy that holds these arrays in place of those with the same dotted names."""
        return type(self)(
            *(
                value.with_arrays(arrays, f"{prefix}{name}.")
                if isinstance(value, Bundle)
                else arrays.get(prefix + name, value)
                for name, value in self.fields().items()
            )
        )

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy must not inherit the addresses."""
        return type(self), tuple(self.fields().values())

    @cached_property
    def _numba_type_(self) -> "_BundleType":
        return _bundle_type(
            type(self).__name__, *((name, _kind(value)) for name, value in self.fields().items())
        )

    @cached_property
    def _words(self) -> np.ndarray:
        return np.array([word for value in self.fields().values() for word in _as_words(value)], np.int64)

    @cached_property
    def _address(self) -> int:
        return self._words.ctypes.data


def _kind(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return _array_type(value.dtype, value.ndim)
    return value._numba_type_ if isinstance(value, Bundle) else _NUMBERS[type(value)]


@cache
def _array_type(dtype: np.dtype, ndim: int) -> types.Array:
    return types.Array(numba.from_dtype(dtype), ndim, "C")


@cache
def _bundle_type(name: str, *fields: tuple[str, types.Type]) -> "_BundleType":
    return _BundleType(name, dict(fields))


def _as_words(value: Any) -> list[int]:
    if isinstance(value, np.ndarray):
        assert value.flags.c_contiguous
        return [value.ctypes.data, *value.shape]
    if isinstance(value, Bundle):
        return [value._address]
    return [np.float64(value).view(np.int64).item() if isinstance(value, float) else int(value)]


class _BundleType(types.Type):
    def __init__(self, name: str, fields: dict[str, types.Type]) -> None:
        self.fields = fields
        # Equal names are equal types to numba, and to the cache, so the name holds each field's own.
        super().__init__(f"{name}({', '.join(f'{key}: {kind}' for key, kind in fields.items())})")

    @property
    def mangling_args(self) -> tuple[str, tuple[()]]:
        return f"{self.name.partition('(')[0]}{crc32(self.name.encode())}", ()


@register_model(_BundleType)
class _BundleModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _BundleType) -> None:
        super().__init__(manager, kind, _WORD.as_pointer())


@unbox(_BundleType)
def _unbox(kind: _BundleType, bundle: Any, boxer: Any) -> NativeValue:
    address = boxer.pyapi.object_getattr_string(bundle, "_address")
    pointer = boxer.builder.bitcast(boxer.pyapi.long_as_voidptr(address), _WORD.as_pointer())
    boxer.pyapi.decref(address)
    return NativeValue(pointer)


@infer_getattr
class _Fields(AttributeTemplate):
    key = _BundleType

    def generic_resolve(self, kind: _BundleType, name: str) -> types.Type | None:  # type: ignore[override]
        return kind.fields.get(name)


@lower_getattr_generic(_BundleType)
def _read_field(context: Any, builder: Any, kind: _BundleType, pointer: Any, name: str) -> Any:
    def word(index: int) -> Any:
        loaded = builder.load(builder.gep(pointer, [_WORD(index)]))
        loaded.set_metadata("invariant.load", builder.module.add_metadata([]))
        return loaded

    earlier = list(kind.fields.values())[: list(kind.fields).index(name)]
    start, field = sum(1 + getattr(other, "ndim", 0) for other in earlier), kind.fields[name]
    if isinstance(field, _BundleType):
        return builder.inttoptr(word(start), pointer.type)
    if isinstance(field, types.Float):
        return builder.bitcast(word(start), ir.DoubleType())
    if not isinstance(field, types.Array):
        return context.cast(builder, word(start), types.int64, field)
    array = context.make_array(field)(context, builder)
    shape = [word(start + 1 + axis) for axis in range(field.ndim)]
    strides = [_WORD(context.get_abi_sizeof(context.get_data_type(field.dtype)))]
    for length in reversed(shape[1:]):
        strides.insert(0, builder.mul(strides[0], length))
    populate_array(
        array, builder.inttoptr(word(start), array.data.type), shape, strides, strides[-1], meminfo=None
    )
    return array._getvalue()
