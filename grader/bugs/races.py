"""Describing a race, and choosing its likely cure."""

from typing import Literal

from grader.bugs.sighting import Seen, Site, is_barrier
from grader.bugs.suspect import Suspect, Trigger
from grader.engine.faults import describe
from grader.engine.watch.records import Sight, Trait
from grader.report import Finding, Kind, Race, Touch

_VERBS = {"read": "reads", "write": "writes", "atomic": "updates"}


def race(seen: Seen) -> Suspect:
    earlier = _touch(seen.other, reads=seen.sight is Sight.WRITE_AFTER_READ)
    later = _touch(seen.site, reads=seen.sight is Sight.READ_AFTER_WRITE)
    subject, rival = (earlier, later) if earlier.action == "read" else (later, earlier)
    where = (
        "on the same line" if rival.line == subject.line else f"on line {rival.line}" if rival.line else ""
    )
    finding = Finding(
        kind=Kind.RACE,
        line=subject.line,
        other_line=rival.line,
        message=(
            f"{describe(subject.thread).capitalize()} {_VERBS[subject.action]} {seen.element} while "
            f"{describe(rival.thread)} {_VERBS[rival.action]} it {where}".rstrip()
            + ", and nothing orders the two."
        ),
        thread=subject.thread,
        array=seen.array,
        index=seen.index,
        race=Race(space="shared" if seen.is_shared else "global", first=earlier, second=later),
    )
    both_strong = bool(seen.site.traits & seen.other.traits & Trait.STRONG)
    collision = seen.sight is Sight.WRITE_AFTER_WRITE and seen.site.line == seen.other.line
    in_lockstep = seen.same_warp and not collision
    return Suspect(
        finding,
        cure=_cure(seen, both_strong, collision),
        trigger=Trigger.SCHEDULE,
        rank=2 * collision + (not seen.same_warp),
        evident=collision or (seen.is_shared and not in_lockstep and not both_strong),
        quiet=(both_strong and not (in_lockstep and seen.is_shared)) or _inside_library(seen),
        caveat=_caveat(seen, in_lockstep),
    )


def _touch(site: Site, *, reads: bool) -> Touch:
    action: Literal["read", "write", "atomic"] = "atomic" if site.traits & Trait.ATOMIC else "write"
    return Touch(thread=site.thread, line=site.line, action="read" if reads else action)


def _inside_library(seen: Seen) -> bool:
    return seen.site.in_header and seen.other.in_header and seen.site.line == seen.other.line


def _caveat(seen: Seen, in_lockstep: bool) -> str:
    if in_lockstep:
        return (
            "This counts on a warp's lanes moving in lockstep. Since Volta each lane has its own program "
            "counter and may fall behind, and `volatile` does not make it wait."
        )
    if seen.is_shared or seen.polled or seen.sight is Sight.WRITE_AFTER_WRITE:
        return "No order of warps that was tried gave a wrong answer, but CUDA promises none."
    return (
        "No order of warps that was tried gave a wrong answer: that is fine if the old value and the new one "
        "are both acceptable, as when BFS claims a vertex."
    )


def _cure(seen: Seen, both_strong: bool, collision: bool) -> str:
    if collision:
        return "Combine the values with an atomic or a reduction, or give each thread an element of its own."
    if not seen.same_block:
        if (seen.site.traits ^ seen.other.traits) & Trait.ATOMIC and seen.sight is Sight.WRITE_AFTER_WRITE:
            return "Blocks run in any order, so set the starting value before the launch, with `cudaMemset`."
        if seen.polled and not both_strong:
            return "If a flag hands this value over, put `__threadfence()` between the value and the flag."
        return (
            "No barrier spans blocks. If the order matters, write to a second array, "
            "or do the two steps in two launches."
        )
    barrier = "`__syncwarp()`" if seen.same_warp else "`__syncthreads()`"
    first, second = sorted((seen.site, seen.other), key=lambda site: site.pc)
    if first.line == second.line:
        return f"Put {barrier} between one step and the next, and between a step's reads and its writes."
    if any(is_barrier(origin.instruction) for origin in seen.program.origins[first.pc : second.pc]):
        return (
            f"Unless some threads skip the barrier between them, a fast thread comes round to line "
            f"{first.line} while a slow one is still on line {second.line}: "
            f"put {barrier} after line {second.line} too."
        )
    return f"Put {barrier} between line {first.line} and line {second.line}."
