"""Tell a comment that explains a dropped error from one that only says that it is dropped."""

from __future__ import annotations

import re

from guardlint_rules._attempts import Attempt

# Words that any handler could carry.
_FILLER = """
a about above absorb acceptable all allowed an and any anything anyway are array as at back be
below best blank block body but by can cannot care carry case catch caught continue crash critical
default deliberate deliberately dict discard do does doesn don drop eat effort either else empty
err error errors ever every exception exceptions expected fail failed fails failure failures fall
fallback fatal fine fire for forget go gracefully handle happen happens harmless here if ignore
ignored ignoring important in intended intentional intentionally is it its just keep know later
leave left let list log logger logging matter matters may might move much necessary need needed
needs never nil no non none noop not nothing now null object of oh ok okay on op or pass possible
problem proceed purpose quiet quietly really report required result results rethrow return returns
safe safely should shouldn silence silent silently simply skip so something such suppress swallow
swallowed than that the them then there these they this those throw to try undefined us use value
we well went whatever when will with won worry would wrong
"""
# Words that only say what kind of work failed.
_WORK = """
api call could data database db defaults during fetch found instead invalid load network occurred
occurs operation query request save unable was while
"""
_FEWEST_WORDS = 2
_REASONS_IN_A_WORD = {"supported", "unsupported", "unavailable", "unhandledrejection"}
# A note that work is left, an order to a tool, or code that was commented out.
_NO_REASON = (
    r"(?i:\b(todo|fixme|xxx|hack|for now|for brevity|in a real)\b)|guardlint:"
    r"|(?m:^\W*(throw \w+|raise( \w+)?|(\w+\.)*\w+\(.*)\W*$)"
)
_FOR_TOOLS = (
    r"(?i)\b(eslint-|biome-ignore|oxlint-|tslint:|pylint:|noinspection|@ts-|(istanbul|[cv]8) ignore"
    r"|pragma:|type:|noqa|nosec|nosonar|nopmd|nolint)((?!\s--\s|#|//).)*"
)
# Beside the handler, a comment is about the work unless it speaks of the work's failure.
_ON_FAILURE = (
    r"(?i)best.effort|non.?(fatal|critical)|fire.and.forget|\b(ok|okay|fine) (if|to fail)"
    r"|\b(may|might|can|could|will) (fail|throw|raise)|\b(ignor|swallow)\w* (\w+ ){0,2}(err|fail|exc)"
    r"|\b(never|not|n't) (throws?|raises?|fails?|blocks?|breaks?)\b"
    r"|unhandled|already (recorded|logged|reported|handled)|if (it|this|that) fails"
)
_DOCUMENTED = (
    r"(?is)\b(null|nil|none|undefined)\b[^.]{0,40}\b(on|if|when)\b[^.]{0,60}"
    r"\b(error|fail|invalid|malformed|problem|unavailable|unreadable"
    # That a record is not there is another thing than a failure to look.
    r"|(cannot|can't|could not)(?! (be found|find)))"
    r"|best.effort|never (throws|raises)"
)
_STRING_OR_COMMENT = r"""(?:"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`]*`)|(%s)"""


def gives_reason(attempt: Attempt) -> bool:
    """Say whether a comment in the handler or above the attempt explains it."""
    if _explains(attempt, _in_handler(attempt)):
        return True
    above = _above(attempt, attempt.statement.start_byte)
    if attempt.work and attempt.file.language == "go":
        above += _above(attempt, attempt.work.start)
    return bool(re.search(_ON_FAILURE, above)) and _explains(attempt, above)


def is_documented(attempt: Attempt) -> bool:
    """Say whether the function's documentation tells its callers what a failure gives."""
    return bool(attempt.functions and re.search(_DOCUMENTED, _documentation(attempt)))


def _explains(attempt: Attempt, comment: str) -> bool:
    if re.search(_NO_REASON, comment):
        return False
    prose = re.sub(_FOR_TOOLS, "", comment).lower()
    # Chinese and Japanese put no spaces between words, so three characters count as one.
    words = set(re.findall(r"[\u3040-\u9fff]{3}|[^\W\d_\u3040-\u9fff]{2,}", prose))
    if words & _REASONS_IN_A_WORD:
        return True
    # A word that the work's calls hold, give or take an ending, only restates them.
    called = " ".join(name for name, _ in attempt.calls).lower()
    own = words.difference(_FILLER.split(), _WORK.split())
    return (
        sum(re.sub(r"(?<=...)(ing|ed|s)$", "", word) not in called for word in own) >= _FEWEST_WORDS
    )


def _in_handler(attempt: Attempt) -> str:
    """Return the comments from the handler's start to the end of its last line."""
    data, handler = attempt.file.data, attempt.handler
    tail = re.compile(rb"[ \t;,)]*((#|//).*)?").match(data, handler.end)
    text = data[handler.start : tail.end() if tail else handler.end].decode(errors="replace")
    comment = r"#.*" if attempt.file.language == "python" else r"//.*|/\*(?s:.*?)\*/"
    return "\n".join(filter(None, re.findall(_STRING_OR_COMMENT % comment, text)))


def _above(attempt: Attempt, offset: int) -> str:
    """Return the comment lines that stand right above the line at an offset."""
    data, lines = attempt.file.data, []
    end = data.rfind(b"\n", 0, offset)
    while end > 0:
        start = data.rfind(b"\n", 0, end)
        line = data[start + 1 : end].strip()
        if not line.startswith((b"//", b"#", b"/*", b"*")):
            break
        lines.append(line.decode(errors="replace"))
        end = start
    return "\n".join(reversed(lines))


def _documentation(attempt: Attempt) -> str:
    function = attempt.functions[0]
    body = function.child_by_field_name("body") if attempt.file.language == "python" else None
    docstring = body and re.compile(rb'(?s)"""(.*?)"""').match(attempt.file.data, body.start_byte)
    above = _above(attempt, function.start_byte)
    text = docstring[1].decode(errors="replace") if docstring else above
    return "" if "guardlint:" in text else text
