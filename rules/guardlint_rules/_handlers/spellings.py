"""How each language writes the parts of an error handler."""

from typing import NamedTuple


class Spelling(NamedTuple):
    # Patterns of a clause with its $...BODY, and perhaps the $TYPE that it catches.
    clauses: tuple[str, ...]
    # A clause that names its $ERROR.
    binds: str
    rethrows: tuple[str, ...]
    # Statements that hand on a $VALUE, or nothing.
    yields: tuple[str, ...]
    # Regular expressions for values that are written without spaces: one that says "there is
    # none", and a collection with no items.
    absent: str
    collection: str
    # Matches a $TYPE that takes in unforeseen errors. Clauses for other types are not looked at.
    broad: str = ""
    # Matches a $TYPE that is not broad, but takes in every way that a read or a write can fail.
    io_family: str = ""
    # Matches a caught type that gives one definite answer about the input.
    verdict: str = ""
    # Calls of a $METHOD that take a function as the $HANDLER, and the forms of that function.
    callbacks: tuple[str, ...] = ()
    functions: tuple[str, ...] = ()
    # Expressions that give a $VALUE, or else an empty collection, when their $TASK fails.
    fallbacks: tuple[str, ...] = ()
    # Calls that drop the errors of some $...TYPES in the block which they open.
    suppressors: tuple[str, ...] = ()
    calls: tuple[str, ...] = ("$CALLED(...)",)
    # What takes a $TASK, or several, and sees it fail although a callback has handled that too.
    awaits: tuple[str, ...] = ()
    comment: str = r"//.*|/\*(?s:.*?)\*/"
    # A pattern of what a clause belongs to, with its $...WORK or $WORK, where that is no `try` block.
    attempt: str = ""
    # Matches the start of a clause that a condition narrows to the errors which it foresees.
    narrowed: str = ""
    # Statements that drop the result of some $WORK. Only work that stores something counts.
    discards: tuple[str, ...] = ()
    # Matches the start of every clause. Where that is plain to read, it goes on to the `:` or `{`
    # that opens the body, and its group has any $TYPE.
    head: bytes = b""
    # Whether the error's name keeps its value after the handler.
    error_outlives: bool = False
    # The ends of the language's own called names, each with a usual name that means the same.
    synonyms: tuple[tuple[str, str], ...] = ()


_JVM_ABSENT = r'null|""|(\w+\.)*(absent|none)(<.*>)?(\(\))?|Optional\.empty\(\)'
_JVM_COLLECTION = (
    r"(?!Optional)(\w+\.)*(empty\w*|EMPTY\w*)(<.*>)?(\(\))?"
    r"|\w*(List|Set|Map|Stream)\.of\(\)|(new)?\w*(List|Set|Map)(<.*>)?\(\)"
)
_JVM_VERDICT = (
    r"\w*(Format|Parse|Syntax|Malformed\w*|JSON|Json\w*|NotFound|NoSuch\w+|OutOfBounds|ClassCast"
    r"|IllegalArgument|Unsupported\w+|Cancellation|EOF)(Exception|Error)|NoClassDefFoundError"
)
_GO_COLLECTION = r"(\[\]|map\[.*\])?[\w.*\[\]]+(\{\})?\{\}|make\((map\[[^,]*|\[\][^,]*,0)\)"
_GO_ZERO = rf'(nil|0|""|&?{_GO_COLLECTION})'
_JAVASCRIPT = Spelling(
    clauses=("catch { $...BODY }",),
    head=rb"catch(?<![\w$.]catch)()(?:\s*(?:\([\w$: ]*\)\s*)?\{|(?=\s*[(/]))",
    binds="catch ($ERROR) { ... }",
    rethrows=("throw $_", "Promise.reject(...)"),
    yields=(
        "return",
        "return Promise.resolve()",
        "return Promise.resolve($VALUE)",
        "return $VALUE",
    ),
    absent=r"null|undefined|void0|''|\"\"|``",
    collection=r"\[\]|\{\}|new(Map|Set|Array)(<.*>)?(\(\))?|EMPTY_(LIST|ARRAY|MAP|SET)",
    callbacks=("$_.catch($HANDLER)", "$_.then($_, $HANDLER)"),
    functions=("($ERROR, ...) => { $...BODY }", "() => { $...BODY }"),
    calls=("$CALLED(...)", "new $CALLED(...)"),
    awaits=(
        *("Promise.race([$...TASKS])", "Promise.all([$...TASKS])"),
        *("await $TASK", "return $TASK", "expect($TASK)"),
    ),
)
SPELLINGS = {
    "typescript": _JAVASCRIPT,
    "javascript": _JAVASCRIPT,
    "python": Spelling(
        clauses=("except: $...BODY", "except $TYPE: $...BODY"),
        head=rb"except\b(?: ([\w.]+|\([\w., ]+\))(?: as \w+)?:|:)?",
        binds="except $_ as $ERROR: ...",
        broad=r"(^|[(,\s])(builtins\.)?(Base)?Exception\s*($|[,)])",
        io_family=(
            r"\b(OSError|IOError|RequestException|httpx\.HTTPError|URLError|ClientError|RedisError"
            r"|(Database|Operational|SQLAlchemy|PyMongo)Error|(sqlite3|psycopg2?)\.Error)\b"
        ),
        rethrows=("raise ...",),
        yields=("return", "return $VALUE"),
        absent=r"None|b?''|b?\"\"|str\(\)",
        collection=r"\[\]|\{\}|\(\)|(list|dict|set|frozenset|tuple|(\w+\.)?DataFrame)\(\)",
        suppressors=("contextlib.suppress($...TYPES)",),
        comment=r"#.*",
    ),
    # Go has no clause: `go.py` finds the `if` that tests an error.
    "go": Spelling(
        clauses=(),
        binds="",
        rethrows=("panic(...)",),
        yields=("return", "return $VALUE"),
        # A last `false` tells the caller that there is no value.
        absent=rf"(({_GO_ZERO}|false),)*{_GO_ZERO}",
        collection=rf"({_GO_COLLECTION})(,nil)?",
    ),
    "java": Spelling(
        clauses=("catch { $...BODY }",),
        binds="catch ($_ $ERROR) { ... }",
        verdict=_JVM_VERDICT,
        rethrows=("throw $_;",),
        yields=("return;", "return $VALUE;"),
        absent=_JVM_ABSENT,
        collection=rf"{_JVM_COLLECTION}|new\w+(\[0\]|\[\]\{{\}})",
        callbacks=("$_.exceptionally($HANDLER)",),
        functions=("($ERROR) -> { $...BODY }",),
        calls=("$CALLED(...)", "new $CALLED(...)"),
    ),
    "kotlin": Spelling(
        clauses=("catch { $...BODY }",),
        binds="catch ($ERROR: $_) { ... }",
        verdict=_JVM_VERDICT,
        rethrows=("throw $_",),
        # A block's last expression is its value.
        yields=("return", "return $VALUE", "$VALUE"),
        absent=rf"{_JVM_ABSENT}|Unit",
        collection=rf"{_JVM_COLLECTION}|\w*([lL]ist|[sS]et|[mM]ap|[aA]rray)Of(<.*>)?\(\)",
        callbacks=(
            "runCatching(...).getOrElse($HANDLER)",
            "runCatching(...).onFailure($HANDLER)",
            "$_.catch($HANDLER)",
        ),
        functions=("{ $ERROR -> $...BODY }", "{ $...BODY }"),
        fallbacks=(
            "$TASK.getOrDefault($VALUE)",
            "$TASK.getOrNull() ?: $VALUE",
            "$TASK.getOrNull().orEmpty()",
        ),
    ),
    "csharp": Spelling(
        clauses=("catch { $...BODY }",),
        binds="catch ($_ $ERROR) { ... }",
        verdict=rf"{_JVM_VERDICT}|\w*(Canceled|ObjectDisposed|InvalidCast|Overflow|NotSupported"
        r"|OutOfRange|Argument\w*|ChannelClosed|EndOfStream)Exception",
        narrowed=r"catch[^{]*\bwhen\b",
        rethrows=("throw;", "throw $_;"),
        yields=("return;", "return $VALUE;"),
        absent=r'null!?|default(\(.*\))?!?|""|[sS]tring\.Empty|Task\.CompletedTask',
        collection=r"\[\]|\w+\.Empty<.*>\(\)|Immutable\w+<.*>\.Empty|new\w+(\[0\]|\[\]\{\})"
        r"|new\w*(List|Set|Dictionary|Collection)<.*>\(\)",
        calls=("$CALLED(...)", "new $CALLED(...)"),
        synonyms=(
            (
                r"deserialize\w*|fromBase64String|uri|regex|guid|getCultureInfo|Convert\.\w+",
                "parse",
            ),
            (r"(Console|Debug|Trace)\.write\w*|_?[lL]og(ger)?\.\w+", "print"),
            (r"(File|Directory)\.delete", "unlink"),
            (r"Task\.delay|nameof", "then"),
        ),
    ),
    "php": Spelling(
        clauses=("catch { $...BODY }",),
        binds="catch ($_ $ERROR) { ... }",
        verdict=rf"{_JVM_VERDICT}|\w*(InvalidArgument|UnexpectedValue|Reflection)Exception|ValueError",
        error_outlives=True,
        rethrows=("throw $_",),
        yields=("return;", "return $VALUE;"),
        absent=r"(?i:null)|''|\"\"",
        collection=r"\[\]|array\(\)|collect\((\[\])?\)|new\w*Collection(\((\[\])?\))?",
        calls=("$CALLED(...)", "new $CALLED(...)"),
        comment=r"(?://|#(?!\[)).*|/\*(?s:.*?)\*/",
        synonyms=(
            (r"unserialize|DateTime\w*|createFromFormat|Reflection\w+|normalize", "parse"),
            (r"fclose|curl_close|rollBack", "close"),
        ),
    ),
    "ruby": Spelling(
        clauses=tuple(
            f"rescue {types}\n$...BODY" for types in ("StandardError", "Exception", "$TYPE", "")
        ),
        binds="rescue => $ERROR\n...",
        broad=r"^(::)?(StandardError|Exception)$",
        attempt="begin\n$...WORK\nrescue\n...\nend",
        rethrows=("raise(...)", "fail(...)"),
        # A body's last expression is its value.
        yields=("return", "return $VALUE", "$VALUE"),
        absent=r"nil|''|\"\"",
        collection=r"\[\]|\{\}|(Array|Hash|Set)\.new|[\w:]+\.none",
        comment=r"#.*",
        synonyms=(
            (r"Integer|Float|Rational|IPAddr\.new|constantize|const_get|safe_load", "parse"),
            (r"puts|warn", "print"),
            (r"to_\w+|chomp|downcase|first|last|dig", "toString"),
        ),
    ),
    "rust": Spelling(
        clauses=("Err($TYPE) => { $...BODY }",),
        binds="Err($ERROR) => { ... }",
        broad=r"^((ref|mut) )?[a-z_]\w*$|^\.\.$",
        attempt="match $WORK { ... }",
        narrowed=r"Err\([^=]*\)\s*if\b",
        rethrows=("Err(...)", "panic!(...)", "$_?"),
        yields=("return", "return Ok($VALUE)", "return $VALUE", "Ok($VALUE)", "$VALUE"),
        absent=r'None|\(\)|""(\.\w+\(\))?|String::new\(\)|Default::default\(\)',
        collection=r"vec!\[\]|(Vec|VecDeque|\w+(Map|Set))::(<.*>::)?(new|default)\(\)",
        # The closure that an `Option` takes has no parameter.
        callbacks=("$_.unwrap_or_else($HANDLER)", "$_.or_else($HANDLER)"),
        functions=("|$ERROR| { $...BODY }",),
        discards=("let _ = $WORK;", "_ = $WORK;", "$WORK.ok();"),
        calls=("$CALLED(...)", "$CALLED!(...)"),
        synonyms=(
            (r"from_(str|utf8|slice)\w*|to_str|into_string|try_(from|into)|strip_prefix", "parse"),
            (r"Regex\.new|binary_search\w*|downcast\w*|compare_exchange\w*", "parse"),
            # These fail to say that nothing is there, or that the other side has gone.
            (
                r"try_\w+|recv\w*|upgrade|env\.var|(symlink_)?metadata|canonicalize|read_link",
                "stat",
            ),
            (r"(to|as|into)_\w+|Ok|Some|clone|format|lock|unwrap|get_ref", "toString"),
        ),
    ),
}
# A file with a handler holds one of these.
LITERALS = {
    **dict.fromkeys(("typescript", "javascript"), ("catch", ".then")),
    "python": ("except", "suppress"),
    "go": ("!= nil", "!=nil"),
    **dict.fromkeys(("java", "kotlin", "csharp", "php"), ("catch", "exceptionally")),
    "ruby": ("rescue",),
    "rust": ("Err(", "or_else(|", "let _ =", ".ok();"),
}
# And one with a handler for a family of I/O errors holds one of these.
IO_LITERALS = (
    *("OSError", "IOError", "RequestException", "HTTPError", "URLError", "ClientError"),
    *("RedisError", "DatabaseError", "OperationalError", "SQLAlchemyError", "PyMongoError"),
    *("sqlite3.Error", "psycopg"),
)

# The node types of all the grammars.
CLAUSES = ("catch_clause", "catch_block", "except_clause")
FINALLY = ("finally_clause", "finally_block", "ensure")
# The first three can go round for ever.
LOOPS = (
    *("while_statement", "loop_expression", "while"),
    *("for_statement", "for_in_statement", "enhanced_for_statement", "foreach_statement"),
    *("for_expression", "while_expression"),
)
BLOCKS = (
    *("statement_block", "block", "statement_list", "statements", "program", "module"),
    *("compound_statement", "body_statement", "then", "do"),
)
BRANCHES = ("if_statement", "if_expression", "else_clause", "elif_clause")
CALLS = ("call_expression", "call", "method_invocation")
FUNCTIONS = (
    *("function_declaration", "function_definition", "method_declaration", "method_definition"),
    *("arrow_function", "function_expression", "func_literal", "lambda_expression"),
    *("local_function_statement", "anonymous_function", "method", "singleton_method"),
    *("function_item", "closure_expression"),
)
