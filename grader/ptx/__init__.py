"""PTX as data. The text is untrusted: inline `asm` can put anything into it."""

from grader.ptx.image import device_image
from grader.ptx.module import Function, Module
from grader.ptx.parser import parse
from grader.ptx.syntax import Instruction, PtxError, Variable

__all__ = ["Function", "Instruction", "Module", "PtxError", "Variable", "device_image", "parse"]
