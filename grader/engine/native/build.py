"""Compile each family's handlers into an object file: `python -m ... FAMILY=PATH...`.

Numba's own cache takes seconds to load a few hundred functions, and misses changes to their
callees. An object file loads in a millisecond.
"""

import importlib
import sys
from pathlib import Path
from typing import Any

import llvmlite.binding as llvm
import numba

from grader.engine.native.jit import HANDLER_SIGNATURE, HANDLERS, OPTIONS


def target_machine() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(
        cpu=llvm.get_host_cpu_name(), features=llvm.get_host_cpu_features().flatten(), opt=2, jit=True
    )


def symbol(handler_name: str) -> str:
    return f"handler.{handler_name}"


def compile_family(family: str) -> bytes:
    importlib.import_module(family)
    machine = target_machine()
    linked = llvm.parse_assembly("")
    for handler in HANDLERS[family].values():
        compiled = numba.cfunc(HANDLER_SIGNATURE, **OPTIONS)(handler.function)
        module = llvm.parse_assembly(compiled.inspect_llvm())
        for value in (*module.functions, *module.global_variables):
            if value.name == compiled.native_name:
                value.name = symbol(handler.name)
            elif not value.is_declaration:
                value.linkage = "internal"
        linked.link_in(module)

    passes = llvm.create_new_module_pass_manager()
    passes.add_global_dead_code_eliminate_pass()
    passes.add_strip_dead_prototype_pass()
    passes.run(linked, llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options()))
    needs = [each.name for each in linked.functions if each.name.startswith(("numba_", "Py", "NRT_"))]
    if needs:
        raise RuntimeError(f"A handler in {family} can raise or allocate: it needs {needs}")
    return bytes(machine.emit_object(linked))


if __name__ == "__main__":
    for target in sys.argv[1:]:
        name, _, path = target.partition("=")
        partial = Path(path).with_suffix(".partial")
        partial.write_bytes(compile_family(name))
        partial.replace(path)
