"""The only places where text becomes HTML."""

import logging
import re
from functools import lru_cache
from typing import Any
from xml.etree.ElementTree import tostring

import nh3
import pygments
from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markupsafe import Markup, escape
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments.formatters import HtmlFormatter
from pygments.lexers.c_like import CudaLexer
from pygments.token import STANDARD_TYPES

log = logging.getLogger(__name__)

_TEXT_TAGS = "a blockquote br code div em h2 h3 h4 hr li ol p pre s span strong table tbody td th thead tr ul"
_MATH_TAGS = (
    "math mfrac mi mn mo mover mpadded mphantom mroot mrow mspace msqrt mstyle msub msubsup msup "
    "mtable mtd mtext mtr munder munderover"
)
_MATH_ATTRIBUTES = (
    "accent columnalign display displaystyle fence form largeop linethickness lspace mathvariant "
    "maxsize minsize movablelimits rspace scriptlevel separator stretchy width"
)
_CLEANER = nh3.Cleaner(
    tags={*_TEXT_TAGS.split(), *_MATH_TAGS.split()},
    attributes={"a": {"href"}, "ol": {"start"}}
    | {tag: set(_MATH_ATTRIBUTES.split()) for tag in _MATH_TAGS.split()},
    allowed_classes={"span": set(STANDARD_TYPES.values())},
    url_schemes={"http", "https"},
)


@lru_cache(maxsize=256)
def highlight(code: str) -> Markup:
    lexer = CudaLexer()  # type: ignore[no-untyped-call]
    return Markup(pygments.highlight(code, lexer, HtmlFormatter(nowrap=True)).rstrip("\n"))


@lru_cache(maxsize=256)
def markdown(text: str) -> Markup:
    """Markdown with $maths$. The sanitizer comes last, so no earlier step needs to be trusted."""
    return Markup(_CLEANER.clean(_MARKDOWN.render(text)))


def code_spans(message: str) -> Markup:
    """Set what a message puts in `backticks` as code, and leave all else as text."""
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", str(escape(message))))


def _mathml(latex: str, options: dict[str, Any]) -> str:
    try:
        math = convert_to_element(latex, display="block" if options["display_mode"] else "inline")
    except Exception:  # the converter's errors have no common base
        log.warning("Cannot typeset the formula %r", latex, exc_info=True)
        return f"<code>{escape(latex)}</code>"
    # The converter leaves character references in its text, and its own serializer would let tags through.
    return tostring(math, encoding="unicode").replace("&amp;#x", "&#x")


def _fenced(code: str, language: str, _attributes: str) -> str:
    return highlight(code) if language in ("c", "cpp", "cuda") else ""


_MARKDOWN = (
    MarkdownIt("commonmark", {"html": False, "highlight": _fenced})
    .enable(["table", "strikethrough"])
    .use(dollarmath_plugin, renderer=_mathml, allow_labels=False, double_inline=True)
)
