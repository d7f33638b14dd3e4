"""A new problem starts as a copy of the simplest built-in one, so it is valid from the first minute."""

import json
import re
from pathlib import Path

from grader.errors import ProblemError
from grader.problem.folder import load_problem, slug_of

_TEMPLATE = "vector-add"


def new_problem(folder: Path) -> None:
    """Raises ProblemError, and writes nothing, if the folder holds anything."""
    files = dict(load_problem(_TEMPLATE).files)
    title = re.sub(r"[\W_]+", " ", slug_of(folder)).strip().capitalize() or "New problem"
    spec = re.sub(r"(?m)^order = .*\n", "", files["problem.toml"])
    line = f"title = {json.dumps(title, ensure_ascii=False)}"
    files["problem.toml"] = re.sub(r"(?m)^title = .*", lambda _: line, spec)
    try:
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise ProblemError(f"{folder} is in use. Name a new folder, or an empty one.")
        for path, text in files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_text(text, encoding="utf-8")
    except OSError as error:
        raise ProblemError(f"Cannot write a problem to {folder}: {error.strerror}.") from error
