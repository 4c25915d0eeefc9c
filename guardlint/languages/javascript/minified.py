"""Tell minified code by its text. Its name says little, and a minifier may wrap its lines."""

from __future__ import annotations

import re

# Where a person, or a formatter, leaves a space or ends the line.
_PACKED = rb"\)\{|&&\S|\|\|\S|=>\S|[;}][A-Za-z_$]"
_FEWEST_PACKED = 20
# In minified code, only strings and licences have spaces and indentation.
_PACKED_PER_SPACED = 10
# Most files show at once that they are written by hand: indented lines fill them throughout.
_SAMPLE_BYTES = 2000
_INDENTED_IN_SAMPLE = 20


def is_minified(code: bytes) -> bool:
    middle = len(code) // 2
    samples = code[:_SAMPLE_BYTES], code[middle : middle + _SAMPLE_BYTES], code[-_SAMPLE_BYTES:]
    if all(_indented(each) >= _INDENTED_IN_SAMPLE for each in samples):
        return False
    spaced = code.count(b" = ") + code.count(b") {")
    least = max(_FEWEST_PACKED, _PACKED_PER_SPACED * spaced, _indented(code))
    if sum(map(code.count, (b";", b"}", b"=>", b"&&"))) < least:
        return False
    packed, lines = len(re.findall(_PACKED, code)), code.count(b"\n")
    return packed >= least and (packed > 4 * lines or 2 * _ended(code) < lines)


def _indented(code: bytes) -> int:
    return code.count(b"\n  ") + code.count(b"\n\t")


def _ended(code: bytes) -> int:
    """Count the lines that end with a statement. A minifier that keeps to a width ends them anywhere."""
    return len(re.findall(rb"[;{})]\r?\n", code))
