"""What the client and its children say to each other."""

from pydantic import Field

from grader.compiler.compiled import Compiled, CompileRequest
from grader.compiler.headers import Bundle
from grader.report import Model

FOLDER_VARIABLE = "WARPBOARD_PRECOMPILED"  # the folder of precompiled headers, which children may only read


class Precompile(Model):
    """No text of the user's is in it, so its child can be trusted with a file that other users will share."""

    bundles: tuple[Bundle, ...]
    target: str = Field(pattern=r"^[0-9]{2,3}a?$")


class Compile(Model):
    request: CompileRequest
    may_ask: bool  # for precompiled headers, instead of compiling without them


class Job(Model):
    task: Compile | Precompile


class Reply(Model):
    compiled: Compiled | None = None
    wanted: Precompile | None = None
