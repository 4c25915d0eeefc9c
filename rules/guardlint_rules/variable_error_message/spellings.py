"""How each language makes an error, writes in a log, and builds a string."""

from typing import NamedTuple

# `log` is a word of its own here, or a logger's package: `dialog` and `catalog` are neither.
_LOG = (
    r"(?:(?i:logg(?:er|ing)|logrus|timber|sugar|winston|\bzap|(?<![a-z])(?:[gksz]|sys|struct)?log)"
    r"|Log)"
)
ARGUMENTS = r"\((?:[^()]|\([^()]*\))*+\)"
_DOT = r"\s*\??\.\s*"
# Calls that add fields, as in `log.WithError(err).Errorf`.
_FIELDS = rf"(?:\w+{ARGUMENTS}{_DOT})*"
LOGGER = rf"{_LOG}(?:{ARGUMENTS})?{_DOT}{_FIELDS}"
_LOGS_ERROR = (
    rf"{LOGGER}(?:(?i:error|fatal|critical|exception|severe|panic)(?:f|Context)?|e)"
    # zerolog names the level first, and takes the message last.
    rf"|\.Error\(\){_DOT}{_FIELDS}Msgf?"
)
TELLS_TRACKER = (
    r"(?i:capture_?(?:message|exception)|(?:bugsnag|honeybadger|airbrake)\.notify"
    r"|rollbar\.(?:error|critical|report_message))"
)
REPORTS_ERROR = f"{_LOGS_ERROR}|{TELLS_TRACKER}"
# A tracker gets these only if it is set up to.
WARNS = rf"{LOGGER}(?i:warn(?:ing)?f?)|console\.error"


class Spelling(NamedTuple):
    # Matches a called name, with any keyword before it, that makes an error from a message.
    makes_error: str
    # Matches a string, and captures each expression in one that interpolates.
    string: str
    interpolation: str = ""
    calls: tuple[str, ...] = ("$CALLED($...ARGUMENTS)",)
    # Matches a called name whose arguments after the message are formatted into it.
    formats: str = ""
    functions: tuple[str, ...] = ()
    # Patterns of code that runs for each item of `$ALL`, or while it holds. `$EACH` names the item.
    loops: tuple[str, ...] = ()
    # The name that an item has where its loop gives it none.
    unnamed_item: str = ""
    # The pattern of a block after a log call, which gives the message as its value.
    lazy_message: str = ""


_QUOTED = r"""(?:"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')"""
_NAMED_ERROR = r"(?:[A-Z]\w*)?(?:Error|Exception)"
_NEW = ("$CALLED($...ARGUMENTS)", "new $CALLED($...ARGUMENTS)")
_JAVASCRIPT = Spelling(
    makes_error=rf"{_NAMED_ERROR}|throw new [\w.]+|super",
    string=rf"{_QUOTED}|`(?:\\.|\$\{{[^{{}}]*\}}|[^`\\])*`",
    interpolation=r"^`|\$\{([^{}]*)\}",
    calls=_NEW,
    functions=("function ($...PARAMETERS) { ... }",),
    loops=(
        "for (const $EACH of $ALL) { ... }",
        "for (let $EACH of $ALL) { ... }",
        "for (const $EACH in $ALL) { ... }",
        "for (let $EACH = $_; $_ < $ALL.length; $_) { ... }",
        "while ($ALL) { ... }",
        "$ALL.forEach(($EACH, ...) => { ... })",
        "$ALL.map(($EACH, ...) => { ... })",
    ),
)
SPELLINGS = {
    "typescript": _JAVASCRIPT,
    "javascript": _JAVASCRIPT,
    "python": Spelling(
        makes_error=rf"{_NAMED_ERROR}|raise [\w.]+|__init__",
        string=rf'''(?:\b[rRfF]{{1,2}})?(?:"""(?s:.*?)"""|{_QUOTED})''',
        interpolation=r"^[rR]?[fF]|(?<!\{)\{([^{}!:]*)[^{}]*\}",
        functions=("def $_($...PARAMETERS): ...",),
        loops=("for $EACH in $ALL: ...", "while $ALL: ..."),
    ),
    "go": Spelling(
        makes_error=r"fmt\.Errorf|errors\.(?:New|Errorf)|(?<!\.)panic",
        string=rf"{_QUOTED}|`[^`]*`",
        formats=r"(Error|Fatal|Panic|Warn|Warning|Critical|Msg)f$",
        functions=("func $_($...PARAMETERS) { ... }",),
        loops=(
            "for $INDEX, $EACH := range $ALL { ... }",
            "for $EACH := range $ALL { ... }",
            "for $EACH := $_; $_ < len($ALL); $_ { ... }",
        ),
    ),
    # An error that names its item is how Rust, like Go, makes up for having no stack trace.
    "rust": Spelling(
        makes_error=r"error!",
        string=r'"(?s:\\.|[^"\\])*"',
        interpolation=r'^"|(?<!\{)\{(\w+)[^{}]*\}',
        calls=("$CALLED!($...ARGUMENTS)",),
        functions=("fn $_($...PARAMETERS) { ... }",),
        loops=("for $EACH in $ALL { ... }",),
    ),
    "java": Spelling(
        makes_error=rf"{_NAMED_ERROR}|super",
        string=_QUOTED,
        calls=_NEW,
        functions=("$_ $_($...PARAMETERS) { ... }",),
        loops=(
            "for ($_ $EACH : $ALL) { ... }",
            "for (int $EACH = $_; $_ < $ALL.size(); $_) { ... }",
            "while ($ALL) { ... }",
            "$ALL.forEach($EACH -> { ... })",
        ),
    ),
    "kotlin": Spelling(
        makes_error=rf"{_NAMED_ERROR}|(?<![\w.])error",
        string=r'"(?:\\.|\$\{[^{}]*\}|[^"\\\n])*"',
        interpolation=r'^"|(?<!\\)\$\{?((?<=\{)[^{}]*|\w+)',
        functions=("fun $_($...PARAMETERS) { ... }",),
        loops=(
            "for ($EACH in $ALL) { ... }",
            "while ($ALL) { ... }",
            "$ALL.forEach { $EACH -> ... }",
            "$ALL.forEach { ... }",
        ),
        unnamed_item="it",
        lazy_message="{ ...; $TEXT }",
    ),
}
