"""The part of a module that a GPU loads."""

import re

from grader.ptx.module import Module

# A template's kernel is weak and a static one has no linkage; either would be hidden from the driver.
_HIDDEN = re.compile(r"^(?:\.weak\s+)?(?=\.(?:entry|global|const)\b)")


def device_image(module: Module) -> str:
    """The module's text without `solve` and whatever else only the host uses."""
    kept = [
        _HIDDEN.sub(".visible ", statement.text)
        for statement in module.statements
        if not statement.names or not module.device_names.isdisjoint(statement.names)
    ]
    return "\n".join(kept) + "\n"
