"""`warpboard problems`."""

import json
import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli import options
from app.cli.terminal import fail, say, say_columns, showing_progress, warn

if TYPE_CHECKING:
    from grader import Grader

commands = typer.Typer(help="List, start and check problems.", no_args_is_help=True)


@commands.command("list")
def list_problems(
    as_json: Annotated[bool, typer.Option("--json", help="Print a JSON array of objects.")] = False,
) -> None:
    """List the built-in problems."""
    from grader.problem import ProblemError, builtin_problems

    try:
        specs = {problem.slug: problem.spec for problem in builtin_problems()}
    except ProblemError as error:
        fail(error, options.FAILED)
    if as_json:
        fields = {"title", "difficulty", "patterns", "summary"}
        listed = [
            {"slug": slug, **spec.model_dump(mode="json", include=fields)} for slug, spec in specs.items()
        ]
        print(json.dumps(listed, indent=2))
    else:
        say_columns(
            [[(slug, "bold"), (spec.difficulty, "dim"), spec.summary] for slug, spec in specs.items()]
        )


@commands.command()
def new(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Its name is the problem's slug.")],
) -> None:
    """Write a working problem into a new folder, for you to edit."""
    from grader.problem import ProblemError
    from grader.problem.scaffold import new_problem

    try:
        new_problem(folder.expanduser())
    except ProblemError as error:
        fail(error, options.FAILED)
    # A bare name would mean the built-in problem, if there is one of that name.
    path = shlex.quote(str(folder.expanduser().absolute()))
    say(f"Wrote a working problem. Edit it, then run `warpboard problems check {path}`.")


@commands.command()
def check(
    problems: Annotated[
        list[str] | None, typer.Argument(help="Slugs or folders.", show_default="every built-in problem")
    ] = None,
    backend: options.Backend = "auto",
) -> None:
    """Hold every file of a problem to its verdict. Exits with 0 if all is valid, else 1."""
    from grader import Grader
    from grader.errors import JudgeError
    from grader.problem.folder import builtin_folders

    names = problems or list(builtin_folders())
    try:
        with Grader(backend) as grader:
            with showing_progress() as show:
                grader.start(show)
            if grader.status.notice:
                warn(grader.status.notice)
            valid = sum(_check_one(name, grader) for name in names)
            say(f"\n{valid} of {len(names)} valid on {grader.status.device}.")
    except JudgeError as error:
        fail(error, options.FAILED)
    if valid < len(names):
        raise typer.Exit(options.FAILED)


def _check_one(name: str, grader: "Grader") -> bool:
    from app.web.formats import count
    from grader.problem import ProblemError
    from grader.problem.validate import check_problem
    from grader.report import Progress

    try:
        with showing_progress() as show:
            found = check_problem(
                name, grader, lambda path: show(Progress(stage="check", message=f"{name}/{path}"))
            )
    except ProblemError as error:
        say(("FAIL  ", "bold red"), str(error))
        return False
    if found.faults:
        say(("FAIL  ", "bold red"), (found.slug, "bold"), f": {count(len(found.faults), 'fault')}")
    else:
        say(("ok    ", "bold green"), (found.slug, "bold"), f": {count(found.files, 'kernel')}")
    for fault in found.faults:
        say(f"      {name.rstrip('/')}/{fault}")
    for note in found.notes:
        say((f"      note: {note}", "dim"))
    return not found.faults
