"""What a worker offers for findings. Each remedy is tried before it is offered."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial

from guardlint.engine import suppressions
from guardlint.lsp.opening import Opened
from guardlint.model import Finding, Report
from guardlint.project.project import Project
from guardlint.ratchet.metrics.settings import METRIC_LESSONS
from guardlint.ratchet.notices import STALE
from guardlint.scan.autofix import fixed_files
from guardlint.scan.discovery import language_of
from guardlint.syntax.embedding import with_sections
from guardlint.syntax.sections import comments_of
from guardlint.syntax.source import BOM, Source
from guardlint.system.workers import Failure, in_one_worker
from guardlint.verdict import judge

# How far above a finding its statement may start, when the lines between are inside a string.
_MOST_LINES_ABOVE = 60
_NEVER_SILENCED = {suppressions.BAD, suppressions.UNUSED, STALE, *METRIC_LESSONS}
# Another tool's comment that speaks of the very next line, and must stay above it.
_ABOUT_NEXT_LINE = rb"(?i)(?<!guardlint: )\b(?:ignore|disable|nolint|nosemgrep)"
# Among JSX children, `//` is text.
_OTHER_COMMENTS = {"// ": [("{/* ", " */}")]}


def silenced_versions(
    opened: Opened, name: str, data: bytes, findings: Sequence[Finding]
) -> list[bytes | None]:
    """For each finding, the content with a comment that silences it once it has a reason, if one can."""
    if opened.project is None:
        return [None for _ in findings]
    project = opened.project.with_unsaved(name, data)
    source = Source(name, data, language_of(project, name))

    def tried() -> list[bytes | None]:
        counts = cache(partial(_counts, project, name))
        bom = BOM if data.startswith(BOM) else b""
        commented = (_suppressed(source, finding, counts) for finding in findings)
        return [text and bom + text for text in commented]

    found = in_one_worker(tried, project.settings.seconds)
    return [None for _ in findings] if isinstance(found, Failure) else found


def all_fixed(
    opened: Opened, name: str, data: bytes, found: Sequence[Finding], baselined: Sequence[Finding]
) -> bytes:
    """Return what `guardlint check --fix` would write, given the document's findings."""
    if opened.project is None:
        return data
    project = opened.project.with_unsaved(name, data)
    fixed = fixed_files(project, Report(1, tuple(found), baselined=tuple(baselined)))
    return next((file.after for file in fixed if file.name == name and file.applied), data)


def _suppressed(
    source: Source, finding: Finding, counts: Callable[[bytes], Counter[str] | None]
) -> bytes | None:
    if finding.lesson in _NEVER_SILENCED:
        return None
    for line, head, tail in _commented(source, finding):
        # At the finding's own line a comment always works, and a check of the file may be slow.
        if line < finding.line:
            before, after = counts(source.data), counts(head + b"a trial" + tail)
            if before is None or after is None or after[finding.lesson] >= before[finding.lesson]:
                continue
        return head + suppressions.REASON_TO_WRITE.encode() + tail
    return None


def _counts(project: Project, name: str, data: bytes) -> Counter[str] | None:
    """Count each lesson's findings in this content; None if it cannot be checked."""
    report = judge(project.with_unsaved(name, data), [name])
    if any(problem.path == name for problem in report.problems):
        return None
    return Counter(finding.lesson for finding in (*report.findings, *report.baselined))


def _commented(source: Source, finding: Finding) -> Iterator[tuple[int, bytes, bytes]]:
    """Yield each line, nearest first, that can take a directive, and the content around its reason."""
    language = source.language
    # guardlint reads comments in JSON, but most of its readers do not.
    if language is None or (language.is_data and not (language.has_directives or source.comments)):
        return
    own = [language.comment_syntax, *_OTHER_COMMENTS.get(language.comment_syntax[0], ())]
    inner = {each.language.comment_syntax for each in language.embedded if each.is_section}
    directive = f"guardlint: ignore[{finding.lesson}] "
    for line in range(finding.line, max(finding.line - _MOST_LINES_ABOVE, 0), -1):
        for before, after in _openings(source, line):
            for opening, closing in (*own, *sorted(inner)):
                head, tail = before + f"{opening}{directive}".encode(), closing.encode() + after
                trial, at = Source(source.path, head + tail, language), len(before) + len(opening)
                # A script's comment belongs in a script, though a tag may take one too.
                is_own = (opening, closing) in own
                if trial.in_comment(at) and (is_own or _in_section_comment(trial, at)):
                    yield line, head, tail
                    break


def _in_section_comment(file: Source, offset: int) -> bool:
    spans = comments_of(each for each in with_sections(file) if each.host)
    return any(start <= offset < end for start, end in spans)


def _openings(source: Source, line: int) -> Iterator[tuple[bytes, bytes]]:
    """Yield what would stand before and after a comment about this line."""
    data, start = source.data, source.line_starts[line - 1]
    above = source.line_starts[max(line - 2, 0)]
    [code, *_] = data[start:].splitlines() or [b""]
    # A comment would cut a continued line short, or stop a shebang from being one.
    if data[above:start].rstrip().endswith(b"\\") or (line == 1 and code.startswith(b"#!")):
        return
    other = re.search(_ABOUT_NEXT_LINE, data[above:start])
    if other and source.in_comment(above + other.start()) and not code.endswith(b"\\"):
        yield data[: start + len(code)] + b"  ", data[start + len(code) :]
    indent = code[: len(code) - len(code.lstrip())]
    yield data[:start] + indent, source.newline.encode() + data[start:]
