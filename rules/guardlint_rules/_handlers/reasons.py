"""Tell a comment that explains a dropped error from one that only says that it is dropped."""

from __future__ import annotations

import re

from guardlint import Code
from guardlint_rules._handlers.handler import Handler

# Words that any handler could carry.
_FILLER = """
a about above absorb acceptable all allowed an and any anything anyway are array as at back be below
best blank block body but by can cannot care carry case catch caught continue crash critical default
deliberate deliberately dict discard do does doesn don drop eat effort either else empty err error
errors ever every exception exceptions expected fail failed failing fails failure failures fall
falling fallback fatal fine fire for forget go goes gracefully handle happen happens harmless here
if ignore ignored ignoring important in intended intentional intentionally is it its just keep know
later leave left let list log logger logging matter matters may might move much necessary need
needed needs never nil no non none noop not nothing now null object of oh ok okay on op or other
pass possible problem proceed purpose quiet quietly really report required result results rethrow
return returning returns safe safely should shouldn silence silent silently simply skip so something
such suppress swallow swallowed than that the them then there these they this those throw to try
undefined us use value we well went whatever when will with won worry would wrong
"""
# Words that only say what kind of work failed.
_WORK = """
api call could data database db defaults during fetch found instead invalid load network occurred
occurs operation query request save unable was while
"""
_FEWEST_WORDS = 2
# In a comment of this many words, one of its own is enough.
_SENTENCE = 6
_REASONS_IN_A_WORD = {
    *("supported", "unsupported", "unavailable", "installed", "mocked", "unhandledrejection"),
}
# A claim that can be checked, if it names the call.
_CANNOT_FAIL = r"(\w+)(?:\(\))? (?:does not|doesn't|cannot|can't|never) (?:throw|raise|fail)"
# A note that work is left, an order to a tool, or code that was commented out.
_NO_REASON = (
    r"(?i:\b(todo|fixme|xxx|hack|for now|for brevity|in a real)\b)|guardlint:"
    r"|(?m:^\W*(throw \w+|raise( \w+)?|(\w+\.)*\w+\((?![^()]*\) +[a-z]).*)\W*$)"
)
_FOR_TOOLS = (
    r"(?i)\b(eslint-|biome-ignore|oxlint-|tslint:|pylint:|noinspection|@ts-|(istanbul|[cv]8) ignore"
    r"|pragma:|rubocop:|standard:|phpcs:|@phpstan-|ReSharper "
    r"|type:|noqa|nosec|nosonar|nopmd|nolint)((?!\s--?\s|#|//).)*"
)
# Beside the handler, a comment is about the work unless it speaks of the work's failure.
_ON_FAILURE = (
    r"(?i)best.effort|non.?(fatal|critical)|fire.and.forget|\b(ok|okay|fine) (if|to fail)"
    r"|\b(may|might|can|could|will) (fail|throw|raise)|\b(ignor|swallow)\w* (\w+ ){0,2}(err|fail|exc)"
    r"|\b(never|not|n't) (throws?|raises?|fails?|blocks?|breaks?)\b"
    r"|unhandled|rejection|already (recorded|logged|reported|handled)|if (it|this|that) fails"
    r"|\bfailures? (here )?(must|should|is|are|does|cannot)\b"
)
_DOCUMENTED = (
    r"(?is)\b(null|nil|none|undefined|empty string)\b[^.]{0,40}\b(on|if|when)\b[^.]{0,60}"
    r"\b(error|fail|invalid|malformed|problem|unavailable|unreadable"
    # That a record is not there is another thing than a failure to look.
    r"|(cannot|can't|could not)(?! (be found|find)))"
    r"|best.effort|never (throws|raises)"
)
_STRING_OR_COMMENT = r"""(?:"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`]*`)|(%s)"""


def reason_for(handler: Handler) -> str:
    """Return the comment that explains a handler, without its marks; empty if there is none."""
    above = _above(handler, handler.statement.start_byte)
    if handler.work and handler.file.language == "go":
        above = "\n".join([_above(handler, handler.work.start), _in(handler, handler.work), above])
    candidates = [_in(handler, handler.code), _ending_work(handler)]
    candidates += [above] if re.search(_ON_FAILURE, above) else []
    return next((_prose(each) for each in candidates if _explains(handler, each)), "")


def documented_answer(handler: Handler) -> str:
    """Return the sentence that tells the function's callers what a failure gives."""
    prose = _prose(_documentation(handler)) if handler.functions else ""
    sentences = re.split(r"(?<=\.) ", prose)
    return next((each for each in sentences if re.search(_DOCUMENTED, each)), "")


def _prose(comment: str) -> str:
    return " ".join(re.sub(r"(?m)^\s*(//+|#+|/\*+|\*+(?!/))|\*+/", " ", comment).split())


def _explains(handler: Handler, comment: str) -> bool:
    if re.search(_NO_REASON, comment):
        return False
    prose = re.sub(_FOR_TOOLS, "", comment).lower()
    # Chinese and Japanese put no spaces between words, so three characters count as one.
    words = set(re.findall(r"[\u3040-\u9fff]{3}|[^\W\d_\u3040-\u9fff]{2,}", prose))
    if words & _REASONS_IN_A_WORD:
        return True
    # A word that the work's calls hold, give or take an ending, only restates them.
    called = " ".join(name for name, _ in handler.calls).lower()
    own = words.difference(_FILLER.split(), _WORK.split())
    if own.intersection(re.findall(_CANNOT_FAIL, prose)):
        return True
    count = sum(re.sub(r"(?<=...)(ing|ed|s)$", "", word) not in called for word in own)
    return count >= (1 if len(words) >= _SENTENCE else _FEWEST_WORDS)


def _in(handler: Handler, code: Code) -> str:
    """Return the comments from the start of some code to the end of its last line."""
    tail = re.compile(rb"[ \t;,)]*:?[ \t]*((#|//).*)?").match(handler.file.data, code.end)
    if handler.file.language == "ruby" and not handler.body:
        # An empty clause has no bracket that would hold its comments.
        tail = re.compile(rb"(\s*#.*)*").match(handler.file.data, code.end)
    return _comments(handler, code.start, tail.end() if tail else code.end)


def _ending_work(handler: Handler) -> str:
    """Return the comment on the last line of the work, where the handler starts the next line."""
    data, work = handler.file.data, handler.work
    line = data.rfind(b"\n", 0, handler.code.start)
    if work is None or line < work.start or handler.file.language == "go":
        return ""
    if data[line : handler.code.start].strip(b"}?. \t\n"):
        return ""
    before = data.rfind(b"\n", 0, line) + 1
    return _above(handler, handler.code.start) or _comments(handler, before, line)


def _comments(handler: Handler, start: int, end: int) -> str:
    text = handler.file.data[start:end].decode(errors="replace")
    return "\n".join(filter(None, re.findall(_STRING_OR_COMMENT % handler.spelling.comment, text)))


def _above(handler: Handler, offset: int) -> str:
    """Return the comment lines that stand right above the line at an offset."""
    data, lines = handler.file.data, []
    end = data.rfind(b"\n", 0, offset)
    while end > 0:
        start = data.rfind(b"\n", 0, end)
        line = data[start + 1 : end].strip()
        if not line.startswith((b"//", b"#", b"/*", b"*")):
            break
        lines.append(line.decode(errors="replace"))
        end = start
    return "\n".join(reversed(lines))


def _documentation(handler: Handler) -> str:
    function = handler.functions[0]
    body = function.child_by_field_name("body") if handler.file.language == "python" else None
    docstring = body and re.compile(rb'(?s)"""(.*?)"""').match(handler.file.data, body.start_byte)
    above = _above(handler, function.start_byte)
    text = docstring[1].decode(errors="replace") if docstring else above
    return "" if "guardlint:" in text else text
