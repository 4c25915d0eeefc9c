"""HTML, Vue, Svelte and Astro: markup whose scripts and expressions are JavaScript or TypeScript.

Each has a module with its `Reader`, which loads on first use.
"""

from __future__ import annotations

from collections.abc import Sequence
from importlib import import_module
from typing import TYPE_CHECKING

from guardlint.languages.javascript import JAVASCRIPT, TYPESCRIPT
from guardlint.model import GuardlintError
from guardlint.syntax.conventions import TESTS_BY_FOLDER, USUAL_MEASURES
from guardlint.syntax.editing import Editing
from guardlint.syntax.language import Language, Span
from guardlint.syntax.sections import comments_of, sections_in
from guardlint.syntax.source import Source, per_source
from guardlint.syntax.tree import Node

if TYPE_CHECKING:
    from guardlint.languages.markup.reader import Reader


@per_source
def _read(source: Source) -> Reader:
    assert source.language is not None
    reader: Reader = import_module(f"{__name__}.{source.language.name}").READER(source)
    try:
        reader.read()
    except RecursionError:
        raise GuardlintError(
            "its code is nested too deeply to be read. Add it to `exclude` in the settings."
        ) from None
    return reader


@per_source
def _sections(source: Source) -> list[Source]:
    return [each for each in _read(source).sections() if each.data.strip()]


def _parse(source: Source) -> Node:
    """The tree holds only the tags, since a comment above one speaks of all the code in it."""
    tags = [Node(source, "tag", *span) for span in _read(source).tags]
    return Node(source, "file", 0, len(source.data), children=tags)


def _comments(source: Source) -> Sequence[Span]:
    return sorted({*_read(source).comments, *comments_of(_sections(source))})


def _is_generated(page: bytes) -> bool:
    from guardlint.languages.markup.html import is_generated

    return is_generated(page)


VUE = Language(
    name="vue",
    suffixes=(".vue",),
    parse=_parse,
    comments=_comments,
    comment_syntax=("<!-- ", " -->"),
    contexts=(),
    # What a tag means depends on those before it, so a fix is tried with none cut away.
    editing=Editing(parts=lambda node: ()),
    is_data=False,
    has_directives=True,
    tests=TESTS_BY_FOLDER._replace(
        paths=TYPESCRIPT.tests.paths, ignore_comment=rb"eslint-disable|svelte-ignore|@vue-ignore"
    ),
    measures=USUAL_MEASURES,
    idioms=None,
    manifests=TYPESCRIPT.manifests,
    embedded=(sections_in(TYPESCRIPT, _sections), sections_in(JAVASCRIPT, _sections)),
)

LANGUAGES = (
    VUE,
    VUE._replace(name="svelte", suffixes=(".svelte",)),
    VUE._replace(name="astro", suffixes=(".astro",)),
    # A page is long and repetitive by nature, so only its scripts are measured.
    VUE._replace(
        name="html",
        aliases=("htm",),
        suffixes=(".html", ".htm"),
        measures=None,
        is_minified=_is_generated,
    ),
)
