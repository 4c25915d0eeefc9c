"""Give the findings that a change brought in their severity in new code."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache

from guardlint.engine.generated import HEAD_BYTES, is_generated
from guardlint.model import Finding
from guardlint.ratchet.pairing.lines import Earlier


def as_new(findings: Iterable[Finding], earlier: Earlier) -> list[Finding]:
    """A header that says that a tool wrote a file does not count if the file was there without it."""
    old_names = {new: old for old, new in earlier.renamed.items()}

    @cache
    def lacked_header(path: str) -> bool:
        name = old_names.get(path, path)
        try:
            return earlier.files.is_file(name) and not is_generated(
                earlier.files.read(name, HEAD_BYTES)
            )
        except OSError:  # nothing then shows that it had one
            return True

    def raised(finding: Finding) -> Finding:
        if finding.unless_generated and lacked_header(finding.path):
            finding = finding._replace(new_code=finding.unless_generated, unless_generated=None)
        return finding.as_new()

    return [raised(finding) for finding in findings]
