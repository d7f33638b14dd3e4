"""A module whose functions are decoded when first run, and then kept."""

from grader.engine.linker import link
from grader.engine.program import Program
from grader.ptx import Module


class Executable:
    def __init__(self, module: Module) -> None:
        self.module = module
        self._programs: dict[str, Program] = {}

    def program(self, name: str) -> Program:
        if name not in self._programs:
            self._programs[name] = link(self.module, self.module.functions[name])
        return self._programs[name]
