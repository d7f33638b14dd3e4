"""Giving out the rows of a program's register file."""

from dataclasses import dataclass
from typing import TypeVar

from grader.engine.state import ROW_BYTES, Fixed
from grader.ptx.syntax import Symbol

K = TypeVar("K")
Row = int  # a byte offset into the register file


@dataclass(frozen=True, slots=True)
class _Temporary:
    index: int


def fixed(row: Fixed) -> Row:
    return row * ROW_BYTES


class RegisterFile:
    """Constants get rows too, so that a handler never asks what kind of operand it has."""

    def __init__(self) -> None:
        self._registers: dict[tuple[str, str] | _Temporary, Row] = {}
        self._constants: dict[int | Symbol, Row] = {0: fixed(Fixed.ZERO)}
        self.size = len(Fixed) * ROW_BYTES

    def register(self, function: str, name: str) -> Row:
        return self._row(self._registers, (function, name))

    def temporary(self, index: int) -> Row:
        return self._row(self._registers, _Temporary(index))

    def constant(self, value: int | Symbol) -> Row:
        """A symbol stands for a value that is known once the program is loaded and launched."""
        return self._row(self._constants, value)

    def constants(self) -> list[tuple[Row, int | Symbol]]:
        return [(row, value) for value, row in self._constants.items()]

    def _row(self, rows: dict[K, Row], key: K) -> Row:
        if key not in rows:
            rows[key] = self.size
            self.size += ROW_BYTES
        return rows[key]
