"""Our two changes to numba's compiler."""

from typing import Any, cast

from numba.core import codegen, compiler, compiler_machinery, ir, typed_passes, types


def _unsigned(index: types.Type) -> types.Type:
    if isinstance(index, types.BaseTuple):
        return types.Tuple([_unsigned(part) for part in cast(Any, index)])
    return types.uintp if isinstance(index, types.Integer) else index


@compiler_machinery.register_pass(mutates_CFG=False, analysis_only=False)
class _UnsignedIndices(compiler_machinery.FunctionPass):
    """In kernels, only a constant index may be negative. Checking each other one takes a fifth of a pass."""

    _name = "incremental_pos_unsigned_indices"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        for node, signature in list(state.calltypes.items()):
            indexes = isinstance(node, ir.SetItem) or getattr(node, "op", "") == "getitem"
            if indexes and isinstance(signature.args[0], types.Array):
                array, index, *value = signature.args
                del state.calltypes[node]
                state.calltypes[node] = signature.replace(args=(array, _unsigned(index), *value))
        return True


class EntryCompiler(compiler.CompilerBase):
    def define_pipelines(self) -> list[Any]:
        passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.add_pass_after(_UnsignedIndices, typed_passes.NopythonRewrites)
        passes.finalize()
        return [passes]


class _HelperLibrary(codegen.JITCodeLibrary):
    """Left alone, numba optimises a helper and makes its machine code again at each level of its callers.

    That takes a third of the time of compiling.
    """

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class HelperCompiler(EntryCompiler):
    def compile_extra(self, function: Any) -> Any:
        # numba knows a function by a built-in callable. This one refuses every call from Python.
        key = object().__dir__
        target = self.state.targetctx = self.state.targetctx.subtarget(get_executable=lambda *_: key)
        self.state.library = _HelperLibrary(target.codegen(), function.__name__)
        return super().compile_extra(function)
