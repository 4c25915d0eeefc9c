"""What a worker offers for findings. Each remedy is tried before it is offered."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from guardlint.engine import suppressions
from guardlint.engine.checker import Outcome
from guardlint.engine.fixes import settle
from guardlint.lsp.opening import Opened
from guardlint.model import Finding
from guardlint.project.autofix import fixed_files
from guardlint.project.discovery import language_of
from guardlint.project.project import Project
from guardlint.project.workers import Failure, isolated
from guardlint.ratchet.verdict import judge
from guardlint.syntax.source import BOM, Source

REASON_TO_WRITE = "TODO: say why this is right here"
# How far above a finding its statement may start, when the lines between are inside a string.
_MOST_LINES_ABOVE = 60
_ABOUT_COMMENTS = (suppressions.BAD, suppressions.UNUSED)
# Among JSX children, `//` is text.
_OTHER_COMMENTS = {"// ": [("{/* ", " */}")]}


class Remedy(NamedTuple):
    # Whether the finding has a fix that leaves the code parsing.
    fixable: bool = False
    # The content with a comment that silences the finding, if one can.
    suppressed: bytes | None = None


def remedies(opened: Opened, name: str, data: bytes, findings: Sequence[Finding]) -> list[Remedy]:
    if opened.project is None:
        return [Remedy() for _ in findings]
    project = opened.project.with_unsaved(name, data)
    source = Source(name, data, language_of(project, name))
    found = isolated(
        lambda: [Remedy(_fixable(source, f), _suppressed(project, source, f)) for f in findings],
        project.settings.seconds,
    )
    return [Remedy() for _ in findings] if isinstance(found, Failure) else found


def all_fixed(opened: Opened, name: str, data: bytes) -> bytes:
    """Return what `guardlint check --fix` would write."""
    if opened.project is None:
        return data
    project = opened.project.with_unsaved(name, data)
    fixed = fixed_files(project, judge(project, [name]))
    return next((file.after for file in fixed if file.name == name and file.applied), data)


def _fixable(source: Source, finding: Finding) -> bool:
    def check(data: bytes) -> Outcome:
        return Outcome([finding] if data == source.data else [])

    return settle(source, check, unsafe=True).applied > 0


def _suppressed(project: Project, source: Source, finding: Finding) -> bytes | None:
    if finding.lesson not in project.ids or finding.lesson in _ABOUT_COMMENTS:
        return None
    bom = BOM * project.files.read(source.path).startswith(BOM)
    for data in _commented(source, finding):
        report = judge(project.with_unsaved(source.path, data), [source.path])
        left = {
            (each.path, each.lesson, each.line - 1, each.column)
            for each in (*report.findings, *report.baselined)
        }
        if (finding.path, finding.lesson, finding.line, finding.column) not in left:
            return None if report.problems else bom + data
    return None


def _commented(source: Source, finding: Finding) -> Iterator[bytes]:
    """Yield the content with a directive on a line of its own, nearest first, where it is a comment."""
    language = source.language
    # guardlint reads comments in JSON, but most of its readers do not.
    if language is None or (language.name == "json" and not source.comments):
        return
    forms = [language.comment_syntax, *_OTHER_COMMENTS.get(language.comment_syntax[0], ())]
    directive = f"guardlint: ignore[{finding.lesson}] {REASON_TO_WRITE}"
    for line in range(finding.line, max(finding.line - _MOST_LINES_ABOVE, 0), -1):
        start = source.line_starts[line - 1]
        before, rest = source.data[:start], source.data[start:]
        # A comment would cut a continued line short, or stop a shebang from being one.
        if before.rstrip(b"\r\n").endswith(b"\\") or (line == 1 and rest.startswith(b"#!")):
            continue
        indent = re.split(rb"[^ \t]", rest, maxsplit=1)[0]
        for opening, closing in forms:
            head = before + indent + opening.encode()
            data = head + f"{directive}{closing}{source.newline}".encode() + rest
            if Source(source.path, data, language).in_comment(len(head)):
                yield data
                break
