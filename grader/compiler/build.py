"""One compilation, in this process. Untrusted source reaches it only inside the confined child."""

import re

from grader.compiler import nvrtc
from grader.compiler.compiled import SIMULATED_ARCH, Compiled, CompileRequest, Language
from grader.compiler.diagnostics import error_at, read_log
from grader.compiler.entry import CALLER_FILE, ENTRY, find_caller, unchecked_entry
from grader.compiler.headers import stand_ins, standard_headers
from grader.compiler.outline import Outline
from grader.compiler.source import decode_source
from grader.compiler.toolkit import find_toolkit
from grader.errors import Rejected
from grader.problem.signature import Signature
from grader.ptx import parse
from grader.report import Verdict


def compile_source(
    source: str | bytes,
    signature: Signature | None = None,
    arch: int = SIMULATED_ARCH,
    *,
    assemble: bool = False,
    language: Language = "cuda",
) -> Compiled:
    """Raises Rejected with the errors."""
    text = decode_source(source)
    return build(
        CompileRequest(source=text, signature=signature, arch=arch, assemble=assemble, language=language)
    )


def build(request: CompileRequest) -> Compiled:
    outline = Outline(request.source)
    caller = find_caller(outline, request.signature) if request.signature else None
    names = ["warpboard/prelude.h", *standard_headers(outline), "solution.cu"]
    unit = "".join(f"#include <{name}>\n" for name in names) + (caller.text if caller else "")
    options = ["-default-device", "-rdc=true", "-lineinfo", "-std=c++17", f"-arch=compute_{request.arch}"]
    options += [f"-I{folder}" for folder in find_toolkit().include_folders]
    output = nvrtc.run("unit.cu", unit, options, {**stand_ins(outline), "solution.cu": request.source + "\n"})
    if not output.succeeded:
        findings = [
            caller.explain(each)
            if caller and each.file == CALLER_FILE
            else error_at((each.line or 1, each.column), each.message)
            for each in read_log(output.log)
            if each.is_error
        ]
        raise Rejected(Verdict.COMPILE_ERROR, *findings)
    ptx = re.sub(r'(?m)^(\s*\.file\s+\d+\s+")[^"\n]*/', r"\1", output.ptx)
    return Compiled(ptx=ptx, entry=ENTRY if caller else unchecked_entry(parse(ptx)))
