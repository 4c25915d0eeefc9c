"""Respell, at the same length, the valid Kotlin that its grammar misreads or rejects."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from guardlint.syntax.grammar import blanked

if TYPE_CHECKING:
    import tree_sitter as ts


_CONSTRUCTOR = (
    rb"\bclass \w+(?:<.*>)?\s+(?:(?:@[\w.]+(?:\(.*\))?|private|internal)\s+)++constructor"
)
# What follows a modifier's word where it is a name.
_AS_NAME = rb"(?:[(\[.,):]| =)"


def respell(data: bytes) -> bytes:
    # `run<T> { }` would be two comparisons, and `A::class` has a tree for each place it stands in.
    data = blanked(data, rb"(<(?<=\w<)[A-Z][\w.?<>, *]{0,200}>) ?\{")
    return data.replace(b"::class", b"::clas_")


def reread(data: bytes, root: ts.Node) -> bytes:
    """Where `f<T>(x)` became two comparisons, let the parser see `f[T](x)`."""
    clearer = bytearray(data)
    for found in re.finditer(rb"<(?<=\w<)[\w.]+>(?=\()", data):
        opener = root.descendant_for_byte_range(found.start(), found.start() + 1)
        if opener and opener.parent and opener.parent.type == "binary_expression":
            clearer[found.start()], clearer[found.end() - 1] = b"[]"
    return bytes(clearer)


def repair(data: bytes, root: ts.Node) -> bytes:
    # It lacks the strings of `$$"${a}"`, in which one `$` is text.
    data = re.sub(rb'\$\$+"[^"\n]+"', lambda m: b'"%b"' % (b"_" * (len(m[0]) - 2)), data)
    data = blanked(data, rb'(\$\$+)"""')
    # It lacks context parameters, guards in `when`, explicit backing fields and an empty `[]`.
    data = re.sub(rb"(?m)^([ \t]*!?is [\w.]+ )if(?= .* ->)", rb"\1, ", data)
    data = data.replace(b"= []", b"= 00")
    data = blanked(data, rb"(?m)^[ \t]*(context\([\w\s:.,<>?]*\))\s+(?=[@a-z])")
    data = blanked(data, rb"\bval .*\n[ \t]+(field(?::[^=\n]+)?)(?= =)")
    data = blanked(data, rb"(@Composable) \(\w+\.")
    # It ends a class at the line end before its annotated constructor.
    data = re.sub(_CONSTRUCTOR, lambda found: found[0].replace(b"\n", b" "), data)
    # It takes the start of `in1` for the operator, and some names for keywords.
    data = re.sub(rb"\bin(?=\d)", b"i_", data)
    data = re.sub(rb"\b(?:o(?=pen%b)|p(?=rivate(?:%b|\s*\})))" % (_AS_NAME, _AS_NAME), b"_", data)
    data = re.sub(rb"\b(?:[gs](?=et(?:[\[.]| =|\([^()\n]*,))|g(?=et\(\w))", b"_", data)
    # The grammar wants a separator after the last member of a class that is on one line.
    return re.sub(rb"(?m)^(.*\b(?:class|object|interface)\b.*\{.*) \}", rb"\1;}", data)
