"""Keeps compiled kernels on disk, so that a bad or unwritable cache costs time and nothing else.

numba's own cache misses a change to a callee in another file, raises on a damaged file, and numbers its
files without a lock, so that two processes can load each other's code. It also takes half as long again to
start. Here a file is named after all that its code depends on, appears whole or not at all, and carries a
checksum.
"""

import os
import pickle
import re
import sys
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
from numba.core import compiler, serialize
from numba.core.caching import NullCache
from numba.core.runtime import rtsys
from platformdirs import user_cache_path

_PACKAGE = Path(__file__).parents[1]
_IMPORT = re.compile(rf"^from {_PACKAGE.name}([\w.]*) import (\([^)]*|.*)", re.MULTILINE)
_CHECKSUM = sha256().digest_size
_OPTIONS = ("OPT", "BOUNDSCHECK", "LOOP_VECTORIZE", "SLP_VECTORIZE", "DEBUGINFO_DEFAULT")


@cache
def _read(path: Path) -> tuple[bytes, list[Path]]:
    """A source file's hash, and the files of this package that it imports."""
    source, imported = path.read_text("utf-8"), []
    for module, names in _IMPORT.findall(source):
        place = _PACKAGE.joinpath(*module.split("."))
        inside = re.findall(r"\w+", names) if place.is_dir() else []
        imported += [place.with_suffix(".py"), *(place / f"{name}.py" for name in inside)]
        imported += [place / "__init__.py"] * (place != _PACKAGE)
    return sha256(source.encode()).digest(), list(filter(Path.is_file, imported))


@cache
def source_digest(path: Path) -> str:
    """Of a file and all that it imports, since a kernel holds its callees and their constants."""
    found = [path]
    for file in found:
        found += [other for other in dict.fromkeys(_read(file)[1]) if other not in found]
    return sha256(b"".join(_read(file)[0] for file in found)).hexdigest()


def cache_folder() -> Path:
    chosen = os.environ.get("NUMBA_CACHE_DIR")
    return Path(chosen, "incremental-pos") if chosen else user_cache_path("incremental-pos")


class KernelCache(NullCache):
    """The cache of one function. numba has no public way to give a function another one."""

    def __init__(self, function: Any, allocates: bool) -> None:
        self._allocates = allocates
        # Hashed now, since the files may be edited between this import and the first call.
        self._name, self._sources = function.__name__, source_digest(Path(function.__code__.co_filename))

    def _path(self, signature: Any, target: Any) -> Path:
        versions = sys.version, numba.__version__, llvmlite.__version__, np.__version__
        options = [getattr(numba.config, name) for name in _OPTIONS]
        processor = target.codegen().magic_tuple()
        key = repr((self._sources, list(map(str, signature)), versions, options, processor))
        return cache_folder() / f"{self._name}-{sha256(key.encode()).hexdigest()[:32]}"

    def load_overload(self, signature: Any, target: Any) -> Any:
        path = self._path(signature, target)
        try:
            stored = path.read_bytes()
        except OSError:
            return None
        if stored[:_CHECKSUM] != _checksum(path, stored[_CHECKSUM:]):
            return None
        if self._allocates:
            rtsys.initialize(target)  # This compiles numba's allocator.
        return compiler.CompileResult._rebuild(target, *pickle.loads(stored[_CHECKSUM:]))

    def save_overload(self, signature: Any, result: Any) -> None:
        assert not result.library.has_dynamic_globals, "an address is valid in one process only"
        path, code = self._path(signature, result.target_context), serialize.dumps(result._reduce())
        partial = path.with_suffix(f".{os.urandom(8).hex()}")
        with suppress(OSError):
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                partial.write_bytes(_checksum(path, code) + code)
                partial.replace(path)
            finally:
                partial.unlink(missing_ok=True)


def _checksum(path: Path, code: bytes) -> bytes:
    """It covers the name too, so that whole code under another's name is not taken."""
    return sha256(path.name.encode() + code).digest()
