"""Watching one run: the memory that the watch needs, and what it saw."""

import ctypes
import mmap
from collections.abc import Container
from functools import cache

from grader.bugs.sighting import Seen, traits
from grader.engine.memory import Region
from grader.engine.processor import Processor
from grader.engine.program import Program
from grader.engine.watch import records
from grader.engine.watch.observer import observe
from grader.engine.watch.records import BlockClock, Cell, Shadow, Sighting, WarpClock, Watch
from grader.limits import GIB, MIB
from grader.operations import Launch

_CELL_BYTES = ctypes.sizeof(Cell)
_MOST_SHADOW_BYTES = 1 * GIB  # arrays beyond it go unwatched
_MOST_RESIDENT_SHARED = 32 * MIB  # all the shared memory of a large GPU


class _Pages:
    """Zeroed memory that costs nothing until it is touched."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._pages = mmap.mmap(-1, max(1, size), flags=mmap.MAP_PRIVATE)
        self.address = ctypes.addressof(ctypes.c_char.from_buffer(self._pages))


@cache
def _traits(program: Program) -> ctypes.Array[ctypes.c_int64]:
    return (ctypes.c_int64 * len(program.origins))(
        *(traits(origin.instruction) for origin in program.origins)
    )


class Watcher:
    handler = observe

    def __init__(self, inputs: Container[str]) -> None:
        """`inputs` name the arrays that nothing may write, which need no history."""
        self.seen: list[Seen] = []
        self._inputs = inputs
        self._known: set[tuple[Program, int, int, int]] = set()
        self._sightings = (Sighting * records.MOST_SIGHTINGS)()
        self._shadows = (Shadow * 0)()
        self._kept = [
            _Pages(records.RESIDENT_WARPS * ctypes.sizeof(WarpClock)),
            _Pages(records.RESIDENT_WARPS * ctypes.sizeof(BlockClock)),
            _Pages(records.RELEASE_SLOTS * 8),
            _Pages(records.RELEASE_SLOTS * 8),
        ]
        self._shadow_bytes = 0
        self._shared = _Pages(0)
        warp_clocks, block_clocks, warp_releases, block_releases = (pages.address for pages in self._kept)
        self._watch = Watch(
            warp_clocks=warp_clocks,
            block_clocks=block_clocks,
            warp_releases=warp_releases,
            block_releases=block_releases,
            sightings=ctypes.addressof(self._sightings),
        )

    def begin(self, processor: Processor, launch: Launch) -> int:
        watch, machine = self._watch, processor.machine
        watch.launched = watch.now = watch.now + 1
        watch.traits = ctypes.addressof(_traits(processor.program))
        regions = processor.memory.regions
        if len(regions) > watch.shadow_count:
            if len(regions) > len(self._shadows):
                self._shadows = (Shadow * (2 * len(regions)))(*self._shadows)
            for index in range(watch.shadow_count, len(regions)):
                self._shadows[index] = self._shadow(
                    regions[index], processor.memory.mappings[index].read_only
                )
            watch.shadows, watch.shadow_count = ctypes.addressof(self._shadows), len(regions)
        words = min(machine.grid_blocks * machine.shared_bytes, _MOST_RESIDENT_SHARED) // records.WORD_BYTES
        if words > watch.shared_words:
            self._shared = _Pages(words * _CELL_BYTES)
            watch.shared_cells, watch.shared_words = self._shared.address, words
        return ctypes.addressof(watch)

    def end(self, processor: Processor, launch: Launch) -> None:
        for sighting in self._sightings[: self._watch.sighting_count]:
            key = processor.program, sighting.sight, sighting.pc, sighting.other_pc
            if key not in self._known:
                self._known.add(key)
                self.seen.append(Seen.of(sighting, processor))
        self._watch.sighting_count = 0

    def _shadow(self, region: Region, read_only: int) -> Shadow:
        words = -(-region.size // records.WORD_BYTES)
        size = words * _CELL_BYTES
        if (
            read_only
            or region.released
            or region.name in self._inputs
            or self._shadow_bytes + size > _MOST_SHADOW_BYTES
        ):
            return Shadow()
        self._shadow_bytes += size
        self._kept.append(_Pages(size))
        return Shadow(self._kept[-1].address, words)
