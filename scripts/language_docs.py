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
    languages = list(Languages(guardlint_languages()).all.values())
    rows = "".join(row(language, languages) for language in languages)
    return re.sub(
        r"(?m)^\| Language \| Files .*\n(?:\|.*\n)*", lambda _: HEAD + rows, PAGE.read_text()
    )


def row(language: Language, languages: list[Language]) -> str:
    tests = language.tests
    known = {"tests": tests.definition, "skips": tests.skip, "inline": tests.inline}
    cells = (
        f"`{language.name}`",
        listed([*language.suffixes, *language.filenames]) + " and by path" * bool(language.paths),
        "yes" if language.contexts else "",
        "yes" if language.names else "",
        ", ".join(name for name, fact in known.items() if fact),
        "yes" if language.measures or any(each.is_section for each in language.embedded) else "",
        manifests(language, languages),
        ", ".join(sorted(guest.name for guest in guests(language) if guest.name != language.name)),
    )
    return f"| {' | '.join(cells)} |\n"


def manifests(language: Language, languages: list[Language]) -> str:
    """List a set of manifests once, under the first language with patterns that has it."""
    names = manifest_names(language)
    alike = (each for each in languages if each.contexts and manifest_names(each) == names)
    first = next(alike, language)
    return f"as `{first.name}`" if names and first is not language else listed(names)


def manifest_names(language: Language) -> list[str]:
    return [manifest.name for manifest in language.manifests]


def listed(names: list[str]) -> str:
    return " ".join(f"`{name}`" for name in names)


if __name__ == "__main__":
    PAGE.write_text(page())
