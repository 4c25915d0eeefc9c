"""Find messages that an error tracker groups by, and that hold data of one item."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from string import ascii_letters, digits, whitespace
from typing import NamedTuple

from guardlint import Code, File, rule
from guardlint_rules._names import written
from guardlint_rules._options import option
from guardlint_rules.variable_error_message import catches, origins, readers
from guardlint_rules.variable_error_message.spellings import LOGGER, REPORTS_ERROR, SPELLINGS, WARNS
from guardlint_rules.variable_error_message.values import item_names, items_in, without_prose

_ERROR_WORDS = (
    *("error", "exception", "raise ", "throw ", "panic("),
    *("log", "timber", "capture", "notify"),
)
# How the name of each call that is read ends. A search that starts with fixed text is many times quicker.
_ENDINGS = (
    *(rb"rror(?:[f!]|Context)?\(", rb"xception\(", rb"atalf?\(", rb"riticalf?\(", rb"evere\("),
    *(rb"anicf?\(", rb"\.(?:e|Msgf?|__init__|New(?<=errors\.New))\(", rb"essage\(", rb"otify\("),
    *(rb"arn(?:ing)?f?\(", rb"super\(", rb"raise [\w.]+\(", rb"throw new [\w.]+\("),
)
_BEFORE_BLOCK = rb"\.(?:error|fatal|warn|e) *\{"
_CONSTANT = rb"""\s*(?:"[^"${\n]*"|'[^'\n]*')?,?\s*\)(?! *\{)"""
_SETS_TEXT = r"""= [(\s]*(?:f?["'`]|fmt\.|String\.)"""
_FIELD = r"(?:message|msg|detail)"
_BUILDS = r"""["'`]|(?i:format|sprintf)\("""
_KEY = r"""(?<=[\w)\].])\[["'][\w-]+["']\]"""
_CAUSE = r"(?i)[\w.]*(err(\.Error\(\))?|status(Code)?)"
_GOES_ON = r"(?i)\b(skipping|ignoring|keeping|continuing|retrying|falling back)\b"
# A verb of Go's formats. One that names its argument, or takes a width from one, ends in `[` or `*`.
_VERB = r"%[-+# \d.]*(.)"
# How far the text is read, after a call's name for its arguments and before it for a variable.
_NEAR = 1200
_LONGEST_CALLEE = 200
_IN_CHAIN = f"{ascii_letters}{digits}{whitespace}_.?!".encode()


class _Message(NamedTuple):
    """A message that holds an item's data."""

    call: Code
    text: Code
    # The expressions that it is built from.
    parts: list[Code]
    # The values in them that are named as an item's.
    items: list[str]


@rule("item-in-error", literals=_ERROR_WORDS)
def item_in_error(file: File) -> Iterator[Code]:
    """Find each error that names an item: what the next rules share out, less the warnings."""
    for message in _errors(file):
        yield file.at(message.text, ITEM=message.items[0])


@rule("item-in-tracked-error", literals=_ERROR_WORDS)
def item_in_tracked_error(file: File) -> Iterator[Code]:
    for message in _errors(file):
        if item := _flooding_item(file, message):
            yield file.at(message.text, ITEM=item)


@rule("item-in-value-error", literals=["ValueError"])
def item_in_value_error(file: File) -> Iterator[Code]:
    """Python has one class for a broken assumption and for bad input. The lesson tells them apart."""
    for message in _messages(file, r"\bValueError"):
        if item := _flooding_item(file, message, is_generic=True):
            yield file.at(message.text, ITEM=item)


@rule("item-in-lesser-message", literals=[*_ERROR_WORDS, ".warn"])
def item_in_lesser_message(file: File) -> Iterator[Code]:
    errors = [message for message in _errors(file) if not _flooding_item(file, message)]
    for message in (*errors, *_messages(file, WARNS)):
        yield file.at(message.text, ITEM=message.items[0])


def _errors(file: File) -> Iterator[_Message]:
    return _messages(file, f"{REPORTS_ERROR}|\\b(?:{SPELLINGS[file.language].makes_error})")


def _flooding_item(file: File, message: _Message, *, is_generic: bool = False) -> str:
    """Return the value that the code shows would split a tracker's issue; empty if it shows none."""
    call = message.call
    if readers.goes_to_the_tracker(file, call):
        return message.items[0]
    logged = readers.is_reported(file, call)
    is_unexpected = (is_generic or readers.is_generic(file, call)) and not _is_answered(
        file, message
    )
    if readers.ends_the_program(call) or not (logged or is_unexpected):
        return ""
    for item in message.items:
        if origins.identifies_a_record(file, call, item):
            return item
        # A loop goes on after a log line, and ends at an error that is thrown.
        if logged and origins.changes_in_a_loop(file, call, item):
            return item
    return ""


def _is_answered(file: File, message: _Message) -> bool:
    """Say whether anything shows that other code means to catch an error and answer it."""
    call, texts = message.call, [message.text, *message.parts]
    return readers.is_for_the_caller(file, call, texts) or catches.ends_here(file, call)


def _messages(file: File, callees: str) -> Iterator[_Message]:
    if not _argument_starts(file.data, file.language):
        return
    spelling, nouns = (
        SPELLINGS[file.language],
        {*option(file, "identifiers"), *option(file, "per-item")},
    )
    for end in _callee_ends(file.data, file.language, callees, frozenset(nouns)):
        call = file.at((end - 1, end)).enclosing(*spelling.calls)
        if not call or call["$CALLED"].end != end:
            continue
        message = _variable_message(file, call, nouns)
        if message and not readers.is_for_a_user(file, call):
            yield message


# The rules here read one file in turn, and ask the same of its text.
@lru_cache(maxsize=2)
def _callee_ends(data: bytes, language: str, callees: str, nouns: frozenset[str]) -> list[int]:
    """Parsing is the cost, so the text chooses the calls that are worth a look."""
    callee, constant = re.compile(rf"(?:{callees})\s*\Z".encode()), re.compile(_CONSTANT)
    return [
        called.start() + len(called[0].rstrip(b"! "))
        for start in _argument_starts(data, language)
        if not constant.match(data, start)
        and (called := callee.search(data, _chain_start(data, start - 1), start - 1))
        and _looks_variable(data, language, start, nouns)
    ]


def _chain_start(data: bytes, end: int) -> int:
    """Return an offset at or before the called name that ends here, and any keyword before that."""
    earliest = max(0, end + 1 - _LONGEST_CALLEE)
    start = earliest + len(data[earliest:end].rstrip(_IN_CHAIN))
    follows_call = data[start - 1 : start] == b")" and data[start:end].lstrip()[:1] in b".?"
    return earliest if follows_call else start


@lru_cache(maxsize=1)
def _argument_starts(data: bytes, language: str) -> list[int]:
    endings = (*_ENDINGS, _BEFORE_BLOCK) if SPELLINGS[language].lazy_message else _ENDINGS
    return sorted({each.end() for ending in endings for each in re.finditer(ending, data)})


def _looks_variable(data: bytes, language: str, start: int, nouns: Collection[str]) -> bool:
    """Say whether the arguments at an offset name an item, or a string that was built just before."""
    text = data[start : start + _NEAR].decode(errors="replace")
    spelling, depth = SPELLINGS[language], 1
    for token in re.finditer(rf"{spelling.string}|[(){{}}]", text):
        depth += {"(": 1, "{": 1, ")": -1, "}": -1}.get(token[0], 0)
        if depth == 0 and not (spelling.lazy_message and re.match(r" *\{", text[token.end() :])):
            text = text[: token.start()]
            break
    if re.search(_BUILDS, text) and any(item_names(text, language, nouns)):
        return True
    names = re.findall(r"(?:^|[,:={])\s*([a-z_]\w*)\s*(?=$|[,}])", without_prose(text, spelling))
    before = data[max(0, start - _NEAR) : start].decode(errors="replace") if names else ""
    heads = (before[: each.start()].rpartition("\n")[2] for each in re.finditer(_SETS_TEXT, before))
    # The last word before `=` may be a type.
    return any(set(names).intersection(re.findall(r"\w+", head)[-2:]) for head in heads)


def _variable_message(file: File, call: Code, nouns: set[str]) -> _Message | None:
    arguments = call["$...ARGUMENTS"].items
    message = _lazy_message(file, call) or _message_among(file, arguments)
    if message is None:
        return None
    formats = SPELLINGS[file.language].formats
    if file.language == "rust":
        # Fields stand before the message, and what is formatted into it after.
        parts = list(arguments[arguments.index(message) :])
    elif formats and re.search(formats, written(call["$CALLED"])):
        values = [each for each in arguments if each.start >= message.end]
        parts = [] if _gives_context(file, call, message, values) else _printed(message, values)
    else:
        parts = [part for text in _texts(file, message) for part in _parts_of(file, text)]
    items = [item for part in parts for item in items_in(file, part, nouns)]
    return _Message(call, message, parts, items) if items else None


def _parts_of(file: File, text: Code) -> list[Code]:
    built = file.language == "go" and text.matches("fmt.Sprintf($FORMAT, $...VALUES)")
    if not built:
        return [text]
    return [built["$FORMAT"], *_printed(built["$FORMAT"], list(built["$...VALUES"].items))]


def _printed(template: Code, values: list[Code]) -> list[Code]:
    """Return the values whose content a Go format prints: `%T` gives only the type."""
    verbs = [verb for verb in re.findall(_VERB, template.text) if verb != "%"]
    if len(verbs) != len(values) or {"[", "*"}.intersection(verbs):
        return values
    return [value for verb, value in zip(verbs, values, strict=True) if verb != "T"]


def _lazy_message(file: File, call: Code) -> Code | None:
    """Return the value of the block that a logger is given, as in `logger.error(e) { "..." }`."""
    pattern, arguments = SPELLINGS[file.language].lazy_message, call["$...ARGUMENTS"].items
    is_log = pattern and arguments and re.search(LOGGER, call["$CALLED"].text)
    block = arguments[-1].matches(pattern) if is_log else None
    return block["$TEXT"] if block else None


def _gives_context(file: File, call: Code, message: Code, values: list[Code]) -> bool:
    """Say whether a Go format names the item beside a cause, or in a log as work that is left out.

    The first is how Go makes up for having no stack trace. The second is what `skipped-on-error` asks
    for, and a logger that takes a format has no field for the item.
    """
    if readers.goes_to_the_tracker(file, call):
        return False
    if re.search(f"{LOGGER}|{REPORTS_ERROR}", call["$CALLED"].text):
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
        # The quotes in `row["id"]` build no text.
        builds = re.search(_BUILDS, re.sub(_KEY, "", message.text))
        return [message] if builds and not nested else []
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
