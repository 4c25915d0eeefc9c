"""Find the values in a message that differ for each item."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator

from guardlint import Code, File
from guardlint_rules.variable_error_message.spellings import SPELLINGS, Spelling

_KEEPS_CONTENT = (
    r"(?i:join|slice|substring|(?:to)?string|hex|trim|strip|(?:to)?(?:lower|upper)(?:case)?"
    r"|(?:get)?name)\b"
)
# A name, where it ends its chain or is followed only by what keeps its content, and is no condition.
_NAME = (
    r"(?<![\w$])(?<!typeof )(?<!type\()[A-Za-z_]\w*+"
    rf"(?![?!]?(?:\(?\)|\[\w+\])?[?!]?\.(?!{_KEEPS_CONTENT}))(?!\s+\?\s)"
)
# What stands before a field's name, or before a key in quotes.
_LINK = r"""\w+(\([\w.]*\)|\[["']?\w+["']?\])*"""
_OWNER = rf"""({_LINK}[?!]?\.)*{_LINK}([?!]?\.|(\[|\.get\()["'])\Z"""
# Where a client or a store itself lives is set once, not for each item. So is a place in the settings.
_PLACE = r"(?i)\w*(path|dir|directory|file|url|uri)"
_OWN_PLACE = r"(?i)(self|this)\.\w*(path|dir|directory|url|uri)"
_SETTING = r"""(?i)(\w+\.)*(settings|config|env|environ|getenv)(\.\w+|[\[(]["']\w+["'][\])])+"""
# What follows the parameter of a function that is written in place.
_ARROW = r"\)?\s*[=-]>"
# With one of these words before it, an id or a key is one of a few, or is the same on every run.
FEW = {
    *("provider", "model", "type", "kind", "config", "setting", "env", "plugin", "feature"),
    *("cfg", "region", "locale", "theme", "preset", "handler", "registry", "tool"),
}
_CLOSING = {'["': '"]', "['": "']", '("': '")', "('": "')"}
_LONGEST_CHAIN = 120
_BOUNDS = {"max", "min", "limit", "expected", "default", "retry", "attempt"}


def item_names(text: str, language: str, nouns: Collection[str]) -> Iterator[tuple[int, int]]:
    """Yield the place of each name in some code whose last word is one of the nouns."""
    for found in re.finditer(rf"{_NAME}(?!{_ARROW})", without_prose(text, SPELLINGS[language])):
        words = words_of(found[0])
        # A name in capitals is taken for a constant from another file. Go writes a field `ID`.
        constant = found[0].isupper() and (len(found[0]) > 4 or language != "go")
        if not words or constant or (FEW | _BOUNDS).intersection(words):
            continue
        if words[-1] in nouns or words[-1].removesuffix("s") in nouns:
            yield found.span()


def words_of(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]+s?(?![a-z])|[A-Z]?[a-z]+", name)]


def items_in(file: File, code: Code, nouns: Collection[str]) -> Iterator[str]:
    """Yield each value in some code whose name says that it differs for each item."""
    text = code.text
    for start, end in item_names(text, file.language, nouns):
        owner = re.compile(_OWNER).search(text, max(0, start - _LONGEST_CHAIN), start)
        if owner:
            chain = text[owner.start() : end] + _CLOSING.get(owner[0][-2:], "")
            is_set = re.fullmatch(_SETTING, chain) and re.fullmatch(_PLACE, text[start:end])
            if not is_set and not re.fullmatch(_OWN_PLACE, chain):
                yield chain
            continue
        offset = code.start + len(text[:start].encode(errors="surrogateescape"))
        name = file.at((offset, offset + len(text[start:end].encode())))
        # To the tree, the name in Rust's `"{id}"` is only text.
        in_text = file.language == "rust" and text.startswith('"')
        if in_text or not (name.constant or _is_fixed_place(name)):
            yield text[start:end]


def _is_fixed_place(name: Code) -> bool:
    """Say whether a variable holds a path or URL from the settings, with nothing joined to it."""
    value = name.definition if re.fullmatch(_PLACE, name.text) else None
    return value is not None and re.fullmatch(_SETTING, value.text) is not None


def prose(text: str, spelling: Spelling) -> str:
    """Return the fixed text of each string, without the code that is interpolated in it."""
    strings = " ".join(each[0] for each in re.finditer(spelling.string, text))
    return re.sub(spelling.interpolation, " ", strings) if spelling.interpolation else strings


def without_prose(text: str, spelling: Spelling) -> str:
    """Blank the fixed text of each string, but keep a key such as the one in `row["id"]`."""

    def blanked(string: re.Match[str]) -> str:
        is_key = text.endswith(("[", ".get("), 0, string.start())
        if is_key and re.fullmatch(r".[\w-]+.", string[0]):
            return string[0]
        kept = [" "] * len(string[0])
        parts = (
            list(re.finditer(spelling.interpolation, string[0])) if spelling.interpolation else []
        )
        # The first match is the prefix that makes this a string which interpolates.
        if parts and parts[0][1] is None:
            for part in parts[1:]:
                kept[part.start(1) : part.end(1)] = without_prose(part[1], spelling)
        return "".join(kept)

    return re.sub(spelling.string, blanked, text)
