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
    # Calls that drop the errors of some $...TYPES in the block which they open.
    suppressors: tuple[str, ...] = ()
    calls: tuple[str, ...] = ("$CALLED(...)",)
    # What takes a $TASK and sees it fail, although a callback has handled the failure too.
    awaits: tuple[str, ...] = ()
    comment: str = r"//.*|/\*(?s:.*?)\*/"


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
    binds="catch ($ERROR) { ... }",
    rethrows=("throw $_", "Promise.reject(...)"),
    yields=(
        "return",
        "return Promise.resolve()",
        "return Promise.resolve($VALUE)",
        "return $VALUE",
    ),
    absent=r"null|undefined|void0|''|\"\"|``",
    collection=r"\[\]|\{\}|new(Map|Set|Array)(<.*>)?(\(\))?",
    callbacks=("$_.catch($HANDLER)", "$_.then($_, $HANDLER)"),
    functions=("($ERROR, ...) => { $...BODY }", "() => { $...BODY }"),
    calls=("$CALLED(...)", "new $CALLED(...)"),
    awaits=("await $TASK", "return $TASK", "expect($TASK)"),
)
SPELLINGS = {
    "typescript": _JAVASCRIPT,
    "javascript": _JAVASCRIPT,
    "python": Spelling(
        clauses=("except: $...BODY", "except $TYPE: $...BODY"),
        binds="except $_ as $ERROR: ...",
        broad=r"(^|[(,\s])(builtins\.)?(Base)?Exception\s*($|[,)])",
        io_family=(
            r"\b(OSError|IOError|RequestException|httpx\.HTTPError|URLError|ClientError|RedisError"
            r"|(Database|Operational|SQLAlchemy|PyMongo)Error|(sqlite3|psycopg2?)\.Error)\b"
        ),
        rethrows=("raise ...",),
        yields=("return", "return $VALUE"),
        absent=r"None|b?''|b?\"\"|str\(\)",
        collection=r"\[\]|\{\}|\(\)|(list|dict|set|frozenset|tuple)\(\)",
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
    ),
}
# A file with a handler holds one of these.
LITERALS = (
    *("catch", ".then", "exceptionally"),
    *("except:", "except :", "except Exception", "Exception,", "Exception)", "BaseException"),
    *("!= nil", "!=nil"),
)

# The node types of all the grammars.
CLAUSES = ("catch_clause", "catch_block", "except_clause")
FINALLY = ("finally_clause", "finally_block")
LOOPS = ("for_statement", "for_in_statement", "enhanced_for_statement", "while_statement")
BLOCKS = ("statement_block", "block", "statement_list", "statements", "program", "module")
BRANCHES = ("if_statement", "if_expression", "else_clause", "elif_clause")
CALLS = ("call_expression", "call", "method_invocation")
FUNCTIONS = (
    *("function_declaration", "function_definition", "method_declaration", "method_definition"),
    *("arrow_function", "function_expression", "func_literal", "lambda_expression"),
)
