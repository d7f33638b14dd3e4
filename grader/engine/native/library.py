"""Loading the compiled handlers into this process."""

import importlib
from functools import cache
from typing import Any

import llvmlite.binding as llvm

from grader.engine.native.build import symbol, target_machine
from grader.engine.native.families import build_missing, families, object_path
from grader.engine.native.jit import HANDLERS, Handler

_loaded: list[Any] = []  # each owns the memory that its code lies in


@cache
def load() -> dict[Handler, int]:
    """Every handler's address. A process that will be confined calls this first."""
    build_missing()
    addresses = {}
    for family in families():
        importlib.import_module(family)
        engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())
        engine.add_object_file(llvm.ObjectFileRef.from_data(object_path(family).read_bytes()))
        engine.finalize_object()
        _loaded.append(engine)
        for handler in HANDLERS[family].values():
            addresses[handler] = engine.get_function_address(symbol(handler.name))
    return addresses
