"""Recognise the handlers whose own code shows that they are meant to drop an error."""

from __future__ import annotations

import re

from guardlint import Code
from guardlint_rules._attempts import FINALLY, HANDLERS, LOOPS, Attempt
from guardlint_rules._reasons import gives_reason, is_documented

# Each of these tables matches the end of a called name.
# Calls that look at a value which is at hand, and fail to say that it has another form.
_PARSES = (
    r"\w*[pP]arse\w*|[dD]e(code|serialize)\w*|\w+[dD]ecode|(Unm|M)arshal\w*"
    r"|loads|safe_load|literal_eval|fromJson|from_?iso\w+|strptime|readValue|readTree|valueOf"
    r"|URL|URI(\.create)?|RegExp|Regex|(re|regexp|Pattern)\.[cC]ompile|BigInt|atob|Intl\.\w+"
    r"|int|float|Decimal|UUID(\.fromString)?|Fraction|ip_(address|network)|model_validate\w*"
    r"|to(Int|Long|Float|Double|Uri|HttpUrl)|JSON(Object|Array)|Atoi|SplitHostPort|Unquote"
    r"|(Query|Path)Unescape|jwt\.verify|json|JSON\.stringify|Date|toISOString|toLocale\w*String"
)
# Calls that ask whether something is there, and fail to say no.
_LOOKS = (
    r"l?stat(Sync)?|L?[sS]tat|access(Sync)?|realpath(Sync)?|readlink(Sync)?|require(\.resolve)?"
    r"|import|import_module|__import__|find_spec|Class\.forName|getPackageInfo|LookPath|Cookie"
    r"|os\.(Getwd|UserHomeDir|Executable|Hostname)|LoadLocation|filepath\.(Glob|Abs|Rel)"
)
_RELEASES = (
    r"[cC]lose(Sync|Quietly)?|aclose|unlink(Sync)?|rm(dir)?(Sync)?|rmtree|deleteIfExists"
    r"|(os|fs)\.[rR]emove(All)?|[rR]ollback|[aA]bort|[dD]isconnect|dispose|[kK]ill|terminate|quit"
    r"|[sS]hutdown|release(Lock)?|unregister\w*|unbind\w*|detach|revokeObjectURL"
    r"|remove(Event)?Listener|clear(Timeout|Interval)|clean_?[uU]p\w*|tear_?[dD]own\w*"
)
# With an argument these may name an order or a record.
_RELEASES_ITSELF = r"cancel|destroy|stop|end|dismiss|unsubscribe"
# Calls whose failure costs nothing, or is shown in another way.
_DISPENSABLE = (
    r"(local|session)Storage\.\w+|clipboard\.\w+|\w+Clipboard|navigator\.(share|vibrate)"
    r"|Haptics\.\w+|print|std(out|err)\.\w+|span\.\w+|w\.Write"
    r"|(request|exit)Fullscreen|play|focus|setSelectionRange|(set|release)PointerCapture"
    r"|webbrowser\.open|pre(load|fetch)\w*|warm_?[uU]p\w*|sendBeacon"
    r"|(console|_?log(ger|ging)?|(?i:telemetry|analytics|posthog|sentry))\.\w+|\w*[tT]elemetry\w*"
)
# Calls that only rearrange what is in memory.
_PLAIN = (
    r"trim\w*|[lr]?strip|[rR]?split|join|slice|substr(ing)?|replace(All)?|to[A-Z]\w*|lower|upper"
    r"|(starts|ends)_?[wW]ith|includes|match|test|group|map|filter|forEach|push|keys|values|entries"
    r"|is[A-Z_]\w*|isinstance|has\w*|len|str|String|Number|Boolean|\[\]byte|string|Buffer\.from"
    r"|clone|encode|then|finally|exists\w*|Path|dirname|resolve|Promise\.all|New(Reader|Decoder)"
    r"|(headers|searchParams|params|cookies|environ)\.get"
)
# A name with one of these verbs reaches outside the process.
_OUTSIDE = (
    r"(?i)(^|\.|_)(save|write|send|post|put|patch|insert|update|upsert|delete|create|fetch|query|exec"
    r"|load|read|publish|store|persist|commit|upload|process|handle|apply|run|charge|sync|dump|get$)"
    r"|(^|\.)_?(db|api|client|http|requests|session|repo\w*|\w*service)\."
)
# A call with one of these verbs changes something, so its failure loses work.
_WRITES = (
    r"_*(?i:save|write|send|post|insert|update|upsert|commit|publish|persist|upload|charge)"
    r"([A-Z_]\w*)?|executeUpdate"
)
# An empty collection passes for data, where null says that there is none.
_COLLECTION = r"(\[\]|\{\}|\b(list|dict|set|tuple)\(\)|(List|Set|Map|Array|listOf|mapOf|setOf)\b)"
_NOTHING = rf"return\b\W*((null|undefined|None|0)\b|$|.*{_COLLECTION}\W*(as .*|of\(\)\W*)?$)"
_TELLS = r"\b(throw|raise)\b|(?i:error|fail|warn|toast|reject|exit|status)\w*[(.]"
_BLAMES_CALLER = r"(?i)not.?found|404"
_ASSERTS = r"\b(expect\(|assert)"

_ANSWERS_NO = (
    r"_*(?:try|safe(ly)?|silent(ly)?|is|has|can|supports|probe|detect|guess)(?![a-z])"
    r"|(Try|Safe|Is|Has|Can)[A-Z]"
    r"|.*(?i:quietly|silently|safely|safe|exists|best_?effort|or_?(null|none|nil|undefined|empty))$"
)
_PARSER = r"_*([pP]arse|[dD]ecode|[dD]eserialize)(?![a-z])"
_TEARS_DOWN = (
    r"(?i)_*(tear_?down\w*|clean_?up|close|dispose|shutdown|del__|a?exit__|onDestroy"
    r"|(\w+\.)?(after(Each|All)?|addCleanup|addfinalizer|cleanup))"
)
_POLLS = r"(?i)poll|backoff|retry|eventually|until"
# Exceptions that give one definite answer about the input.
_VERDICTS = (
    r"\w*(Format|Parse|Syntax|Malformed\w*|JSON|Json\w*|NotFound|NoSuch\w+|OutOfBounds|ClassCast"
    r"|IllegalArgument|Unsupported\w+|Cancellation|EOF)(Exception|Error)|NoClassDefFoundError"
)


def is_meant(attempt: Attempt) -> bool:
    kinds = (
        _is_probe,
        _is_dispensable,
        _is_clean_up,
        _is_declared,
        _tries_again,
        _keeps_fallback,
        _fails_later,
        gives_reason,
    )
    return any(kind(attempt) for kind in kinds)


def _is_probe(attempt: Attempt) -> bool:
    """The work asks a question about something at hand, and the error is the answer no."""
    if attempt.work is None:
        return False
    text, names = attempt.work.text, _steps(attempt)
    if not attempt.calls and re.match(r"(import|from) ", text):
        return True
    if _reads_body(attempt) or re.match(r"_, \w+ :?= os\.L?[sS]tat\(", text):
        return True
    if _passes_for_data(attempt):
        return False
    if names and all(_is(_LOOKS, name) for name in names):
        return True
    if not attempt.calls:
        return bool(
            re.search(r"\w[.\[]", text) and not re.search(r"`|\w\(|await|throw|raise", text)
        )
    return _only_parses(attempt, text, names)


def _only_parses(attempt: Attempt, text: str, names: list[str]) -> bool:
    """The work opens with a parse or a look-up, and does nothing else that could be lost."""
    owner = attempt.name_of(attempt.functions[0]) if attempt.functions else ""
    if not (re.match(_PARSER, owner) or (names and _is(f"{_PARSES}|{_LOOKS}", names[0]))):
        return False
    awaited = re.findall(r"\bawait\s+(?!import\(|[\w.()]+\.(?:json|text)\(\))", text)
    others = [name for name in names if not _is(f"{_PARSES}|{_LOOKS}", name)]
    if not attempt.last and not attempt.exits:
        # No answer is given, so the other calls are work that is lost. A setter keeps its default.
        return not awaited and all(_is(r"set[A-Z]\w*", name) for name in others)
    return not awaited and not any(re.search(_OUTSIDE, name) for name in others)


def _reads_body(attempt: Attempt) -> bool:
    """A message that has arrived may have no body, as in `response.json().catch(() => ({}))`."""
    body = r"[\w.]+\s*(\.clone\(\)\s*)?\.(json|text)\(\)"
    return bool(attempt.work and re.fullmatch(body, attempt.work.text)) and "[]" not in attempt.last


def _is_dispensable(attempt: Attempt) -> bool:
    """All the work is a courtesy, such as a log line, or something that a browser may refuse."""
    names = _steps(attempt)
    # The error of a TanStack mutation also goes to its `onError` and its state.
    if names and _is("mutateAsync", names[0]):
        return not any(re.search(_OUTSIDE, name) for name in names if "mutateAsync" not in name)
    needed = [name for name in names if not _is(_DISPENSABLE, name)]
    spared = needed != names and all(_is(_PARSES, name) for name in needed)
    return spared and not _passes_for_data(attempt)


def _is_clean_up(attempt: Attempt) -> bool:
    """The work lets go of something, or is done on the way out."""
    if _returns_success(attempt):
        return False
    steps = [(name, call.text) for name, call in attempt.calls if not _is(_PLAIN, name)]
    if steps and all(
        _is(_RELEASES, name) or (_is(_RELEASES_ITSELF, name) and text.endswith("()"))
        for name, text in steps
    ):
        return True
    outer = attempt.within(*FINALLY, *HANDLERS)
    beside = attempt.text(outer).replace(attempt.text(attempt.statement), "") if outer else ""
    if outer and outer.type in HANDLERS and re.search(_TELLS, beside):
        return True
    if _writes(attempt):
        return False
    if outer and outer.type in FINALLY:
        return True
    names = [get(each) for each in attempt.functions for get in (attempt.name_of, attempt.taker_of)]
    return any(re.fullmatch(_TEARS_DOWN, name) for name in names) or _ends_fixture(attempt)


def _ends_fixture(attempt: Attempt) -> bool:
    """What follows the `yield` of a pytest fixture is its tear-down."""
    decorated = attempt.functions[0].parent if attempt.functions else None
    before = attempt.file.data[decorated.start_byte : attempt.handler.start] if decorated else b""
    return re.match(rb"(?s)@[\w.]*fixture.*\n\s*yield\b", before) is not None


def _is_declared(attempt: Attempt) -> bool:
    """The function's name or documentation, or the type that is caught, says what failure gives."""
    if _passes_for_data(attempt):
        return False
    if is_documented(attempt):
        return True
    if _writes(attempt):
        return False
    if attempt.functions and re.match(_ANSWERS_NO, attempt.name_of(attempt.functions[0])):
        return True
    header = re.match(r"catch\s*\(([^)]*)\)", attempt.handler.text)
    if header is None or attempt.file.language not in ("java", "kotlin"):
        return False
    types = re.findall(r"\b[A-Z]\w*\b(?!\.)", header[1])
    return all(re.fullmatch(_VERDICTS, each) for each in types)


def _tries_again(attempt: Attempt) -> bool:
    """Success leaves early, so the handler leads on to another way or another round."""
    if attempt.file.language == "go":
        polled = attempt.functions and re.search(_POLLS, attempt.taker_of(attempt.functions[0]))
        return bool(polled) and attempt.last == "return false, nil"
    if attempt.last or not attempt.statement.type.startswith("try_") or not attempt.exits:
        return False
    if loop := attempt.within(*LOOPS):
        # When the rounds run out, only what follows the loop can tell anyone.
        return loop.type == "while_statement" or loop.next_named_sibling is not None
    if _writes(attempt):
        return False
    later = [line for each in attempt.rest for line in re.findall(r"\breturn\b.*", each)]
    return all(any(map(_gives_value, returns)) for returns in (attempt.exits, later))


def _keeps_fallback(attempt: Attempt) -> bool:
    """The work would replace a value that will do."""
    return _gives_value(f"return {_default(attempt)}")


def _default(attempt: Attempt) -> str:
    """Return the value that the line before gives to the one variable that the work sets."""
    work = attempt.work.text.strip("{} \t\r\n;") if attempt.work and not attempt.last else ""
    target = re.fullmatch(r"([\w.]+) = ([^;\n]*)", work)
    if target is None:
        return ""
    name, before = re.escape(target[1]), attempt.statement.prev_named_sibling
    default = before and re.match(rf"(\w+ )*{name}(:[^=]+)? = (.*)", attempt.text(before))
    return default[3] if default else ""


def _fails_later(attempt: Attempt) -> bool:
    """The next statement throws, tests for the missing value and complains, or asserts."""
    if attempt.returns or not attempt.rest:
        return False
    after, whole = attempt.rest[0], attempt.text(attempt.statement)
    if re.match(r"(throw|raise)\b", after):
        return True
    if any(re.match(rf"(await |self\.)?{_ASSERTS}", each) for each in attempt.rest):
        return not re.search(_ASSERTS, whole)
    condition, _, branch = after.partition("\n")
    given = re.findall(r"(\w+)(?::[^=\n]+)? = ", whole)
    tested = any(re.match(rf"if\W+(not )?{name}\b", condition) for name in given)
    complains = re.search(_TELLS, branch or condition) and not re.search(_BLAMES_CALLER, after)
    return tested and bool(complains)


def _steps(attempt: Attempt) -> list[str]:
    """Return the calls that can fail, less those that only prepare an argument of a known one."""
    known = [call for name, call in attempt.calls if _is(f"{_PARSES}|{_DISPENSABLE}", name)]
    return [
        name
        for name, call in attempt.calls
        if call in known or not (_is(_PLAIN, name) or _gives_argument(name, call, known))
    ]


def _gives_argument(name: str, code: Code, calls: list[Code]) -> bool:
    """Say whether this is a method of a value at hand, as in `Unmarshal(event.Content(), &a)`."""
    if "." not in name or re.search(_OUTSIDE, name):
        return False
    return any(call["$CALLED"].end <= code.start and code.end <= call.end for call in calls)


def _gives_value(statement: str) -> bool:
    return statement.startswith("return") and not re.match(_NOTHING, statement)


def _passes_for_data(attempt: Attempt) -> bool:
    """Say whether the failure leaves an empty collection, or in Go looks like a success."""
    if attempt.file.language == "go":
        decodes = any(_is(r"Unmarshal\w*|Decode", name) for name, _ in attempt.calls)
        listed = re.match(r"\[\]|map\[", _results(attempt))
        empty = listed or attempt.last == "return" or attempt.last.endswith("{}")
        return bool(decodes and empty) or _returns_success(attempt)
    left = attempt.last or _default(attempt)
    if not left and attempt.exits and attempt.rest and attempt.rest[0].startswith("return"):
        left = attempt.rest[0]
    return re.search(_COLLECTION, left) is not None


def _writes(attempt: Attempt) -> bool:
    return any(_is(_WRITES, name) for name, _ in attempt.calls)


def _returns_success(attempt: Attempt) -> bool:
    """Say whether a Go function could have returned the error, and returns nil in its place."""
    return re.search(r"\berror\)?$", _results(attempt)) is not None


def _results(attempt: Attempt) -> str:
    results = attempt.functions[0].child_by_field_name("result") if attempt.functions else None
    return attempt.text(results) if results else ""


def _is(table: str, name: str) -> bool:
    return re.search(rf"(?:^|\.)(?:{table})$", name) is not None
