"""Rewrite the table in docs/languages.md from the languages. A test keeps the page up to date."""

import re
from pathlib import Path

from guardlint.project.builtins import guardlint_languages
from guardlint.syntax.embedding import guests
from guardlint.syntax.language import Language, Languages

PAGE = Path(__file__).parent.parent / "docs/languages.md"
HEAD = """\
| Language | Files | Patterns | Follows names | Tests | Metrics | Manifests | Holds |
|---|---|---|---|---|---|---|---|
"""


def page() -> str:
    rows = "".join(map(row, Languages(guardlint_languages()).all.values()))
    return re.sub(
        r"(?m)^\| Language \| Files .*\n(?:\|.*\n)*", lambda _: HEAD + rows, PAGE.read_text()
    )


def row(language: Language) -> str:
    tests = language.tests
    known = {"tests": tests.definition, "skips": tests.skip, "inline": tests.inline}
    cells = (
        f"`{language.name}`",
        listed([*language.suffixes, *language.filenames]) + " and by path" * bool(language.paths),
        "yes" if language.contexts else "",
        "yes" if language.names else "",
        ", ".join(name for name, fact in known.items() if fact),
        "yes" if language.measures or any(each.is_section for each in language.embedded) else "",
        listed([manifest.name for manifest in language.manifests]),
        ", ".join(sorted(guest.name for guest in guests(language) if guest.name != language.name)),
    )
    return f"| {' | '.join(cells)} |\n"


def listed(names: list[str]) -> str:
    return " ".join(f"`{name}`" for name in names)


if __name__ == "__main__":
    PAGE.write_text(page())
