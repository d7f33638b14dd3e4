"""Finding problems and reading them from disk."""

import codecs
import difflib
import os
from pathlib import Path

from grader import limits
from grader.errors import ProblemError
from grader.problem.faults import Fault, FaultyProblem
from grader.problem.problem import KERNEL_FOLDERS, OPTIONAL_FILES, REQUIRED_FILES, Problem

_PACKAGE = Path(__file__).resolve().parents[1]


def builtin_folders() -> dict[str, Path]:
    """By slug. A wheel holds them inside the package, and a checkout beside it."""
    root = _PACKAGE / "problems" if (_PACKAGE / "problems").is_dir() else _PACKAGE.parent / "problems"
    return {spec.parent.name: spec.parent for spec in sorted(root.glob("*/problem.toml"))}


def builtin_problems() -> list[Problem]:
    """In the order that a learner should meet them."""
    problems = [read_folder(folder) for folder in builtin_folders().values()]
    return sorted(problems, key=lambda problem: (problem.spec.order, problem.slug))


def load_problem(name: str | Path) -> Problem:
    """A built-in problem by its slug, or any problem by its folder. Raises ProblemError."""
    return read_folder(find_folder(name))


def find_folder(name: str | Path) -> Path:
    """A slug wins over a folder of the same name, which `./name` still reaches."""
    builtin = builtin_folders()
    if isinstance(name, str) and name in builtin:
        return builtin[name]
    try:
        folder = Path(name).expanduser()
        if folder.name == "problem.toml" and folder.is_file():
            return folder.parent
        if str(name) and folder.is_dir():
            return folder
    except (OSError, RuntimeError) as error:
        raise ProblemError(f"Cannot look for a problem at {str(name)!r}: {error}") from error
    close = difflib.get_close_matches(str(name).lower(), builtin, n=1)
    cure = f"Did you mean {close[0]}?" if close else "`warpboard problems list` shows the built-in ones."
    raise ProblemError(f"There is no problem or folder named {str(name)!r}. {cure}")


def slug_of(folder: Path) -> str:
    return _as_text(folder.resolve().name)


def _as_text(name: str) -> str:
    """A file's name as UTF-8, whatever the locale: the escapes that Python makes cannot travel as JSON."""
    return os.fsencode(name).decode(errors="replace")


def read_folder(folder: Path) -> Problem:
    slug = slug_of(folder)
    paths = [folder / name for name in (*REQUIRED_FILES, *OPTIONAL_FILES)]
    paths += [path for name in KERNEL_FOLDERS for path in sorted(folder.glob(f"{name}/[!.]*.cu"))]
    files: dict[str, str] = {}
    faults: list[Fault] = []
    for path in paths:
        name = _as_text(path.relative_to(folder).as_posix())
        try:
            if path.is_file():
                files[name] = _read_text(path)
        except OSError as error:
            faults.append(Fault(file=name, message=f"cannot be read: {error.strerror}"))
        except ValueError as error:
            faults.append(Fault(file=name, message=str(error)))
    try:
        problem = Problem.from_files(slug, files)
    except FaultyProblem as error:
        unreadable = {fault.file for fault in faults}
        faults += [fault for fault in error.faults if fault.file not in unreadable]
    if faults:
        raise FaultyProblem(slug, faults)
    return problem


def _read_text(path: Path) -> str:
    with path.open("rb") as file:
        data = file.read(limits.SOURCE_BYTES + 1)
    if len(data) > limits.SOURCE_BYTES:
        raise ValueError(f"is larger than {limits.SOURCE_BYTES // limits.KIB} KiB, the limit for one file")
    try:
        text = data.decode("utf-16" if data[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE) else "utf-8")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise ValueError(f"is not UTF-8 (see line {line}): save it as UTF-8") from None
    if "\0" in text:
        raise ValueError("holds NUL bytes, so it is not text: save it as UTF-8")
    return text
