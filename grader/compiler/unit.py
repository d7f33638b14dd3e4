"""The translation unit around the user's file: prelude and headers before it, the caller of `solve` after."""

from dataclasses import dataclass
from pathlib import Path

from grader.compiler import headers, nvrtc
from grader.compiler.compiled import Language
from grader.compiler.headers import Bundle
from grader.compiler.outline import Outline
from grader.compiler.toolkit import find_toolkit
from grader.ptx.parser import USER_FILE

_NAME = "warpboard-unit.cu"
_OPTIONS = (
    "-default-device",  # `solve` is compiled as a device function...
    "-rdc=true",  # ...which is kept, and whose launches become calls to the runtime
    "-lineinfo",
    "-std=c++20",
    "-D__NVCC__",
    "-diag-suppress=3010,3011,3012,3013",  # C++20 deprecates `+=` on a volatile; nvcc's default, C++17, does not
)


@dataclass(frozen=True)
class Front:
    """The start of a unit. It is all our own text, so it can be compiled once for many users."""

    bundles: tuple[Bundle, ...]
    arch: int

    @property
    def text(self) -> str:
        return (
            headers.include_lines(["warpboard/prelude.h", *headers.members(self.bundles)])
            + "#pragma nv_hdrstop\n"
        )

    @property
    def options(self) -> list[str]:
        toolkit = find_toolkit()
        folders = (f"-I{folder}" for folder in toolkit.include_folders)
        return [*_OPTIONS, f"-arch=compute_{toolkit.target(self.arch)}", *folders]

    def precompile(self, path: Path) -> None:
        nvrtc.run(_NAME, self.text, [*self.options, f"--create-pch={path}"], headers.stand_ins(Outline("")))


def compile_unit(
    outline: Outline, caller: str, front: Front, language: Language, precompiled: Path | None
) -> nvrtc.Output:
    names = [*headers.standard_headers(outline), *["warpboard/c_dialect.h"] * (language == "c"), USER_FILE]
    options = front.options + ([f"--use-pch={precompiled}"] if precompiled else [])
    files = headers.stand_ins(outline) | {USER_FILE: outline.text + "\n\n"}
    return nvrtc.run(_NAME, front.text + headers.include_lines(names) + caller, options, files)
