"""Find messages that an error tracker groups by, and that hold data of one item."""

from __future__ import annotations

import re
from collections.abc import Iterator

from guardlint import Code, File, rule
from guardlint_rules._names import is_one_of, written
from guardlint_rules._options import option
from guardlint_rules.variable_error_message.spellings import SPELLINGS
from guardlint_rules.variable_error_message.values import item_in, item_names, without_prose

_LOGGER = r"(?i:log(?:ger|ging|rus)?|timber|sugar)(?:\(\))?\??\."
_LOGS_ERROR = rf"{_LOGGER}(?:(?i:error|fatal|critical|exception|severe|panic)f?|e)"
_TELLS_TRACKER = (
    r"(?i:capture_?(?:message|exception)|(?:bugsnag|honeybadger|airbrake)\.notify"
    r"|rollbar\.(?:error|critical|report_message))"
)
# A tracker gets these only if it is set up to.
_MAY_REACH_TRACKER = rf"{_LOGGER}(?i:warn(?:ing)?f?)|console\.error"
# How each of those names ends. A search that starts with fixed text is many times quicker.
_ENDINGS = (
    *(rb"rror[f!]?\(", rb"xception\(", rb"atalf?\(", rb"riticalf?\(", rb"evere\(", rb"anicf?\("),
    *(rb"\.e\(", rb"essage\(", rb"otify\(", rb"arn(?:ing)?f?\(", rb"errors\.New\("),
    *(rb"super\(", rb"\.__init__\(", rb"raise [\w.]+\(", rb"throw new [\w.]+\("),
)
_CONSTANT = rb"""\s*(?:"[^"${\n]*"|'[^'\n]*')?,?\s*\)"""
_SETS_TEXT = r"""= [(\s]*(?:f?["'`]|fmt\.|String\.)"""
_FIELD = r"(?:message|msg|detail)"
_BUILDS = r"""["'`]|(?i:format|sprintf)\("""
_CLIENT_ERROR = r"\b4\d\d\b|HTTP_4|\b(BAD_REQUEST|NOT_FOUND|FORBIDDEN|UNAUTHORIZED|CONFLICT)\b"
# Words that speak to a person, or a later sentence that tells one what to do.
_ADVISES = r"(?i:\b(please|you|your)\b|[.;:—–-]\s+(run|use|try|set|pass|check|install|see|add)\s(?!failed))"
_CAUSE = r"(?i)[\w.]*(err(\.Error\(\))?|status(Code)?)"
_GOES_ON = r"(?i)\b(skipping|ignoring|keeping|continuing|retrying|falling back)\b"
# How far the text is read, after a call's name for its arguments and before it for a variable.
_NEAR = 1200


@rule(
    "item-in-error",
    literals=["error", "exception", "raise ", "throw ", "log", "timber", "capture", "notify"],
)
def item_in_error(file: File) -> Iterator[Code]:
    makes_error = SPELLINGS[file.language].makes_error
    yield from _messages(file, f"{_LOGS_ERROR}|{_TELLS_TRACKER}|\\b(?:{makes_error})")


@rule("item-in-warning", literals=[".warn", "console.error"])
def item_in_warning(file: File) -> Iterator[Code]:
    yield from _messages(file, _MAY_REACH_TRACKER)


def _messages(file: File, callees: str) -> Iterator[Code]:
    nouns = set(option(file, "per-item"))
    callee, constant = re.compile(rf"(?:{callees})\Z".encode()), re.compile(_CONSTANT)
    # Parsing is the cost, so the text chooses the calls that are worth a look.
    starts = {each.end() for ending in _ENDINGS for each in re.finditer(ending, file.data)}
    for start in sorted(starts):
        paren = start - 1
        if constant.match(file.data, start) or not callee.search(file.data, paren - 60, paren):
            continue
        if _looks_variable(file, start, nouns):
            paren -= file.data.startswith(b"!", paren - 1)
            call = file.at((paren - 1, paren)).enclosing(*SPELLINGS[file.language].calls)
            if call and call["$CALLED"].end == paren and not _is_for_a_user(file, call):
                yield from _variable_message(file, call, nouns)


def _looks_variable(file: File, start: int, nouns: set[str]) -> bool:
    """Say whether the arguments at an offset name an item, or a string that was built just before."""
    text = file.data[start : start + _NEAR].decode(errors="replace")
    spelling, depth = SPELLINGS[file.language], 1
    for token in re.finditer(rf"{spelling.string}|[()]", text):
        depth += {"(": 1, ")": -1}.get(token[0], 0)
        if depth == 0:
            text = text[: token.start()]
            break
    if re.search(_BUILDS, text) and any(item_names(text, file.language, nouns)):
        return True
    names = re.findall(r"(?:^|[,:={])\s*([a-z_]\w*)\s*(?=$|[,}])", without_prose(text, spelling))
    before = file.data[max(0, start - _NEAR) : start].decode(errors="replace") if names else ""
    heads = (before[: each.start()].rpartition("\n")[2] for each in re.finditer(_SETS_TEXT, before))
    # The last word before `=` may be a type.
    return any(set(names).intersection(re.findall(r"\w+", head)[-2:]) for head in heads)


def _is_for_a_user(file: File, call: Code) -> bool:
    """Say whether this is an answer to bad input, which no tracker is told of, or no error at all."""
    callee = call["$CALLED"]
    if re.search(r"(super|__init__)$", callee.text):
        classes = re.findall(rb"(?m)^[\w \t]*\bclass \w.*", file.data[: call.start])
        return not (classes and re.search(rb"Error|Exception", classes[-1]))
    code = without_prose(call.text, SPELLINGS[file.language])
    status = re.search(_CLIENT_ERROR, code) or re.search(rf"code: .({_CLIENT_ERROR})", call.text)
    prose = " ".join(each[0] for each in re.finditer(SPELLINGS[file.language].string, call.text))
    # A log is read by no user, whatever its tone.
    advises = re.search(_ADVISES, prose) and not re.search(_LOGGER, callee.text)
    return bool(status or advises) or is_one_of(callee, option(file, "for-users"))


def _variable_message(file: File, call: Code, nouns: set[str]) -> Iterator[Code]:
    arguments = call["$...ARGUMENTS"].items
    message = _message_among(file, arguments)
    if message is None:
        return
    formats = SPELLINGS[file.language].formats
    if file.language == "rust":
        # Fields stand before the message, and what is formatted into it after.
        parts = list(arguments[arguments.index(message) :])
    elif formats and re.search(formats, written(call["$CALLED"])):
        values = [each for each in arguments if each != message]
        parts = [] if _gives_context(call, message, values) else values
    else:
        parts = _texts(file, message)
    if item := next(filter(None, (item_in(file, part, nouns) for part in parts)), None):
        yield file.at(message, ITEM=item)


def _gives_context(call: Code, message: Code, values: list[Code]) -> bool:
    """Say whether a Go format names the item beside a cause, or in a log as work that is left out.

    The first is how Go makes up for having no stack trace. The second is what `skipped-on-error` asks
    for, and a logger that takes a format has no field for the item.
    """
    if re.search(_LOGGER, call["$CALLED"].text):
        return re.search(_GOES_ON, message.text) is not None
    return "%w" in message.text or any(re.fullmatch(_CAUSE, each.text) for each in values)


def _message_among(file: File, arguments: tuple[Code, ...]) -> Code | None:
    """Return the message: a field of that name, or the first argument that is or holds text."""
    for place, argument in enumerate(arguments):
        if named := re.match(rf"{_FIELD}\s*=(?!=)\s*", argument.text):
            return file.at((argument.start + named.end(), argument.end))
        if argument.text.startswith("{"):
            if field := argument.matches("({message: $TEXT})"):
                return field["$TEXT"]
        elif place < 2 and not re.match(r"\w+\s*=|TAG$", argument.text) and _texts(file, argument):
            return argument
    return None


def _texts(file: File, message: Code) -> list[Code]:
    """Return the expressions that build a message: itself, or what its variable was given."""
    if not message.text.isidentifier():
        nested = re.match(r"(new )?[\w.]*(Error|Exception|Errorf|errors\.New)\(", message.text)
        return [message] if re.search(_BUILDS, message.text) and not nested else []
    name = message.text
    values = [message.definition] if message.definition else _assigned(file, message, name)
    return (
        values if any(re.match(rf"[(\s]*[\w.]*?({_BUILDS})", each.text) for each in values) else []
    )


def _assigned(file: File, use: Code, name: str) -> list[Code]:
    """Return what a variable was last set to before a use, and what has been added since."""
    values: list[Code] = []
    for each in reversed(file.find(f"{name} = $VALUE", f"{name} += $VALUE")):
        if use.start - _NEAR < each.end <= use.start:
            values.append(each["$VALUE"])
            if not each.matches(f"{name} += $_"):
                break
    return values
