"""The gems that a Ruby project lists."""

from __future__ import annotations

import re

from guardlint.syntax.manifests import ANYTHING, ImportLine, Listing, Manifest, import_line

_GEM = r"""(?m)^[^#\n]*?(?:\bgem|\.add_\w*dependency)[ (]+(?:["']|%q.)([\w.-]+)"""


def _gems(text: str) -> Listing:
    """A Gemfile is a program, and may take its gems from another file or from a variable."""
    is_open = re.search(r"(?m)^[ \t]*(?:(?:instance_)?eval|gem[ (]+\w)", text)
    return Listing(re.findall(_GEM, text), is_complete=True, possible=ANYTHING if is_open else ())


def _locked(text: str) -> Listing:
    """Code seldom requires what a framework loads, as Rails loads Active Record."""
    return Listing(possible=re.findall(r"(?m)^    ([\w.-]+) \(", text))


def _imports(gem: str) -> list[ImportLine]:
    return [import_line(gem, rb"""\s*require[ (]+["']%b["'/]""")]


MANIFESTS = (
    Manifest("Gemfile", "text", _gems, _imports),
    Manifest("Gemfile.lock", "text", _locked, _imports),
    Manifest("*.gemspec", "text", _gems, _imports),
)
