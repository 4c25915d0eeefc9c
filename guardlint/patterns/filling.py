"""Make code that a pattern may match. Whoever asks must try each on the rule."""

from __future__ import annotations

import keyword
import re
from collections.abc import Iterator
from contextlib import suppress

from guardlint.model import GuardlintError
from guardlint.patterns.compile import CAPTURE, parse_pattern
from guardlint.syntax.language import Language

GAP = r"(?<![<.$])\.\.\.(?![>.\w$])"
_RESERVED = frozenset({"func", "function", "type", "var", "const", "new", "case", "package", "map"})


def filled(pattern: str, language: Language | None) -> Iterator[str]:
    def name(hole: str) -> str:
        word = re.sub(r"[$.]|\b_\b", "", hole).lower() or "value"
        return f"some_{word}" if keyword.iskeyword(word) or word in _RESERVED else word

    text = re.sub(r"<\.\.\.\s+|\s+\.\.\.>|\.\s*\.\.\.\s*(?=\.)", "", pattern)
    text = re.sub(r"""(["'`])\.\.\.\1""", r"\1text\1", text)
    short = re.sub(rf",\s*{GAP}|{GAP}\s*,\s*|(?<=\(){GAP}(?=\))", "", text)
    for each in dict.fromkeys([short, text]):
        named = re.sub(CAPTURE, lambda hole: name(hole[0]), each)
        bare = re.sub(rf"(?m)^[ \t]*(?:case )?{GAP}\n|\n[ \t]*{GAP}$", "", named)
        # A parser may put up with a block that lacks its indented body.
        if not re.search(r"(?m)^( *)\w.*:(?:\Z|\n(?!\1[ \t-]))", bare):
            yield bare
        yield re.sub(GAP, "work()", named)
        yield re.sub(GAP, "work();", named)
        # The language knows what can stand for each `...`, and what code must be around it all.
        with suppress(GuardlintError):
            if language:
                parsed = parse_pattern(each, language)
                code = parsed.nodes[0].source.data.decode(errors="replace")
                names = [name(hole.text) for hole in parsed.holes]
                yield re.sub(r"guardlint_hole_(\d+)_", lambda x, own=names: own[int(x[1])], code)  # type: ignore[misc]
