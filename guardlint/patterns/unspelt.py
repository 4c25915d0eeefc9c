"""Find where a source may mean a word that it does not spell there."""

from __future__ import annotations

import re

from guardlint.syntax.source import Source, SourceCache

# What can end a piece of a string, and what can stand before the next.
_PIECE_END = rb"""(?=["'`{]|\$[{\w]|\\[xu0-7\r\n])"""
_OPENERS = (b'"', b"'", b"`", b"}")
_JOINS = (b'" + "', b"' + '")
_PLACES: SourceCache[tuple[bytes, bool], list[int]] = SourceCache()


def unspelt(word: bytes, source: Source, *, in_string: bool) -> list[int]:
    """Return an offset in each place that implies the word, or where a string may spell it apart."""
    language = source.language
    if language is None:
        return []
    in_string = in_string and language.names is not None
    known = _PLACES.of(source)
    if (word, in_string) not in known:
        places = list(language.implied_at(source, word))
        known[word, in_string] = places + (_apart(word.lower(), source) if in_string else [])
    return known[word, in_string]


def _apart(word: bytes, source: Source) -> list[int]:
    """Return where a word starts that is split, as in `"sec" + "ret"`, or holds an escape."""
    half = len(word) // 2
    # One cut leaves a half whole, so most files need no closer look.
    if not half or not any(map(source.holds, (word[:half], word[half:], *_JOINS))):
        return []
    data = source.lowered
    escaped = rb"\\(?:x|u00|u\{0*|u000000)%02x|\\%03o"
    first = (word[0], word[0], word[:1].upper()[0], word[:1].upper()[0])
    places = [at.start() for at in re.finditer(b"|".join([escaped] * 2) % first, data)]
    for piece in _first_pieces(word).finditer(data):
        if data[piece.end()] == ord("\\") or _goes_on(word[len(piece[0]) :], source):
            places.append(piece.start())
    return places


def _goes_on(rest: bytes, source: Source) -> bool:
    """Say whether pieces of strings can spell the rest of a word."""
    if not any(map(source.holds, _JOINS)):
        return any(source.holds(opener + rest) for opener in _OPENERS)
    reached = {0}
    for start in range(len(rest)):
        for end in range(start + 1, len(rest) + 1) if start in reached else ():
            piece, is_last = rest[start:end], end == len(rest)
            if not any(source.holds(quote + piece) for quote in _OPENERS):
                break
            if is_last or any(source.holds(quote + piece + quote) for quote in _OPENERS):
                reached.add(end)
    return len(rest) in reached


def _first_pieces(word: bytes) -> re.Pattern[bytes]:
    """Return an expression for any start of the word, short of all of it, that ends a piece."""
    later = b"|".join(re.escape(word[1:end]) for end in range(1, len(word)))
    return re.compile(rb"%b(?<!\w.)(?:%b)%b" % (re.escape(word[:1]), later, _PIECE_END))
