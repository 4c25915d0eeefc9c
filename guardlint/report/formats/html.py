"""The report as one page that loads nothing from elsewhere. `page/` has its parts."""

from __future__ import annotations

import base64
import hashlib
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markdown_it import MarkdownIt
from markupsafe import Markup

from guardlint.lessons.describe import severity_text
from guardlint.output.plain import counted, one_line, unicode
from guardlint.report.formats import chart, words
from guardlint.report.values import COUNTS, Advice, Overview

# Of each lesson's places and waivers, and of the folders. The page says how many more there are.
_MOST_PLACES = 100
_MOST_FOLDERS = 12
# Neither lets HTML, a link or an image through.
_CODE_SPANS = MarkdownIt("zero").enable("backticks")
_PROSE = MarkdownIt("zero").enable(["backticks", "emphasis", "escape", "fence", "list"])


def render(overview: Overview) -> str:
    environment = Environment(
        loader=PackageLoader(__package__, "page"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        counted=counted,
        number="{:,}".format,
        text=one_line,
        spans=lambda text: Markup(_CODE_SPANS.renderInline(one_line(text))),
        prose=lambda text: Markup(_PROSE.render(text)),
        severity=severity_text,
        age=_age,
    )
    environment.globals.update(
        words=words, chart=chart, counts=COUNTS, most_places=_MOST_PLACES, zip=zip
    )
    style, script = (
        (files(__package__) / "page" / name).read_text("utf-8")
        for name in ("style.css", "script.js")
    )
    advice: dict[str, list[Advice]] = {}
    for each in overview.advice:
        for lesson in each.lessons:
            advice.setdefault(lesson, []).append(each)
    page = environment.get_template("page.html.jinja").render(
        overview=overview,
        advice=advice,
        most_folders=_MOST_FOLDERS,
        style=Markup(style),
        script=Markup(script),
        policy=(
            f"default-src 'none'; style-src {_allowed(style)}; script-src {_allowed(script)}; "
            "base-uri 'none'; form-action 'none'"
        ),
    )
    return f"{unicode(page)}\n"


def _allowed(text: str) -> str:
    """Name the one inline style or script that the page may use."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def _age(days: int) -> str:
    for unit, length in (("year", 365), ("month", 30), ("day", 1)):
        if days >= 2 * length:
            return f"{counted(days // length, unit)} old"
    return "1 day old" if days else "new today"
