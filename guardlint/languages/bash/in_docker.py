"""Find the commands of a Dockerfile, and spell them as the shell gets them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain

from guardlint.languages.bash.programs import SHELLS
from guardlint.syntax.fragment import Fragment
from guardlint.syntax.source import Source

_OPENING = re.compile(rb"(?i)\s*(?:ONBUILD\s+)?(\w*)\s*(?:--\S+\s+)*")
_HEREDOC = re.compile(rb"(?<![^\s\d])<<-?['\"]?([A-Za-z_][\w.-]*)['\"]?(?!\S)")
_STRING = rb'"(?:[^"\\]|\\.)*"'
_ARRAY = re.compile(rb"\[\s*%b(?:\s*,\s*%b)*\s*\]\s*" % (_STRING, _STRING))


def stages(host: Source) -> Iterator[list[Fragment]]:
    """Yield the scripts of each build stage."""
    steps: list[Fragment] = []
    in_shell = True
    for keyword, arguments, documents in _instructions(host):
        if keyword == b"FROM":
            yield steps
            steps, in_shell = [], True
        elif keyword == b"SHELL":
            in_shell = _names_shell(arguments.data)
        elif keyword == b"RUN" and _ARRAY.fullmatch(arguments.data):
            steps.append(_words(arguments))
        elif keyword == b"RUN" and in_shell and arguments.data:
            steps += _script(arguments, documents)
        elif keyword in (b"CMD", b"ENTRYPOINT", b"HEALTHCHECK"):
            # These run in the container, where no step of the build comes before them.
            yield list(_started(arguments, in_shell))
    yield steps


def _instructions(host: Source) -> Iterator[tuple[bytes, Fragment, Fragment]]:
    """Yield each keyword, with its arguments as one line and the lines of its here-documents."""
    escape = b"`" if re.match(rb"(?i)(?:#.*\n)*?#\s*escape\s*=\s*`", host.data) else b"\\"
    lines = map(host.line_span, range(1, len(host.line_starts) + 1))
    code = (span for span in lines if host.text(*span).lstrip()[:1] not in ("", "#"))
    for opener in code:
        joined = Fragment(host)
        for start, end in chain([opener], code):
            text = host.data[start:end].rstrip()
            joined.copy(start, start + len(text.removesuffix(escape)))
            if not text.endswith(escape):
                break
        opening = _OPENING.match(joined.data)
        assert opening is not None
        keyword, documents = bytes(opening[1].upper()), Fragment(host)
        delimiters = _HEREDOC.findall(joined.data) if keyword in (b"RUN", b"COPY", b"ADD") else []
        for name in delimiters:
            for first, last in lines:
                documents.insert(b"\n", first - 1, first)
                documents.copy(first, last)
                if host.data[first:last].lstrip(b"\t") == name:
                    break
        yield keyword, joined.part(opening.end(), len(joined.data)), documents


def _script(command: Fragment, documents: Fragment) -> Iterator[Fragment]:
    """A here-document with no command is itself the script, unless it names another program."""
    if not _HEREDOC.fullmatch(command.data):
        command.extend(documents)
        yield command
    elif not documents.data.startswith(b"\n#!") or _names_shell(documents.data.split(b"\n")[1]):
        yield documents.part(0, documents.data.rfind(b"\n"))


def _started(arguments: Fragment, in_shell: bool) -> Iterator[Fragment]:
    check = re.match(rb"(?i)CMD\s+", arguments.data)
    command = arguments.part(check.end() if check else 0, len(arguments.data))
    if _ARRAY.fullmatch(command.data):
        yield _words(command)
    elif in_shell and not command.data.startswith(b"["):
        yield command


def _words(array: Fragment) -> Fragment:
    script = Fragment(array.host)
    for word in re.finditer(_STRING, array.data):
        script.extend(array.part(*word.span()), escaped=b"$`")
        script.separate(b" ")
    return script


def _names_shell(text: bytearray) -> bool:
    return not SHELLS.isdisjoint(re.findall(r"\w+", text.decode(errors="replace")))
