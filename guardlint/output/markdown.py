"""Keep users' text from acting as Markdown or HTML."""

from __future__ import annotations

import html
import re

from guardlint.output.plain import lines, one_line

# An underscore inside a word is no markup. `$` starts mathematics, and `://` and `www.` a link.
_MARKUP = re.compile(r"[\\`*\[\]|~#$@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.")
_CODE_SPAN = re.compile(r"(?<!`)`([^`<]+)`(?!`)")
_BLOCK_START = re.compile(r"\n\s*\n\s*|\n\s*(?=(?:[-*]|\d+\.) )")


def literal(text: str) -> str:
    """Return Markdown that shows exactly this text, for any place but the start of a line."""
    return html.escape(_MARKUP.sub(r"\\\g<0>", one_line(text)), quote=False)


def prose(text: str) -> str:
    """Return a message as one line, in which code spans are the only markup."""
    parts = _CODE_SPAN.split(re.sub(r"\r?\n[ \t]*", " ", text))
    return "".join(
        f"`{one_line(part)}`" if number % 2 else literal(part) for number, part in enumerate(parts)
    )


def fenced(text: str, language: str = "") -> str:
    """Return a code block that nothing in the text can end."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{lines(text.rstrip())}\n{fence}"


def labelled(label: str, text: str) -> str:
    """Return text under a bold label, with its paragraphs, list items and code blocks apart."""
    if "\n```" in text:
        return f"**{label}:**\n\n{fenced(text)}"
    blocks = _BLOCK_START.split(text)
    bulleted = (f"- {prose(b[2:])}" if b[:2] in ("- ", "* ") else prose(b) for b in blocks)
    return f"**{label}:** " + "\n\n".join(bulleted)
