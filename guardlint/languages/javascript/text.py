"""What is done to JavaScript and TypeScript as text, before the parser sees it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from guardlint.syntax import tree as t
from guardlint.syntax.grammar import blanked, errors
from guardlint.syntax.mask import compiled
from guardlint.syntax.outline import BLOCK_COMMENT, DOUBLE_QUOTED, Outline
from guardlint.syntax.reader import CODE, EITHER, Reader, reader_of
from guardlint.syntax.source import Source, find_all
from guardlint.syntax.surface import CHILDLESS, Mark, ShortFunction, Surface, then

if TYPE_CHECKING:
    import tree_sitter as ts


# A `<` that opens no type parameters, as that of `<T>(a: T) =>` does.
_CAST = rb"<(?![=<])(?!\s*+(?:const )?\w++(?:,| extends | = |>\(\s*+(?:\)|\.\.\.|\w++\??:)))"
_CONSTANTS = (b"null", b"undefined", b"true", b"false")
_BEFORE_CONDITIONS = (b"if", b"while", b"for", b"await", b"with")
_BEFORE_OPERANDS = (
    *b"return typeof delete await yield throw case void else".split(),
    *b"in of do default instanceof extends".split(),
)
_AFTER_KEYWORD = b"|".join(rb"(?<=\b%b<)" % word for word in _BEFORE_OPERANDS)
# Holds after a `<` that follows a keyword, or no word at all.
_AFTER_NO_NAME = rb"(?:(?<!\w<)|(?<=[a-z]<)(?:%b))" % _AFTER_KEYWORD
_OPENS_CAST = _CAST + _AFTER_NO_NAME
# A rule for casts must also see those whose type starts as type parameters do.
_MAY_OPEN_CAST = rb"<(?!=)" + _AFTER_NO_NAME
_EMPTY_BRACES = rb"\{" + then(b"[},;]")
# The kinds whose block, if it is empty, has braces. That of a `case` has none.
_WITH_BRACES = (
    t.FUNCTION,
    t.CLASS,
    t.HANDLER,
    "try",
    "finally",
    "if",
    "for",
    "for_in",
    "while",
    "do",
)
_IMPORTED_TYPE = rb"import\([^()\n]*\)(?=\.(?!(?:then|catch|finally)\b)[\w$])"
# The `in` or `out` of a type parameter, which the grammar lacks.
_MAY_BE_VARIANCE = rb"[<,/]\s*(in\s+out|in|out)\s+\w+\s*(?=[,>=]|extends\b)"
# One that is no variable at the end of a statement, nor one that is given another name. A `,` on an
# earlier line may be a comment's.
_VARIANCE = rb"[<,] *(in out|in|out) (?!as\b)\w+\s*(?=[,>=]|extends\b)"
# An indented `<` that may open the type parameters of a call signature.
_MAY_BE_SIGNATURE = rb"\n[ \t]+<(?=[A-Z\r\n]|const )"
# One that cannot go on with a call or a comparison, by a bound, a default or a typed parameter.
_SIGNATURE = _MAY_BE_SIGNATURE + (
    rb"(?=\s*+(?:const )?\w++(?:\s++extends\b|\s*+=(?![=>])|"
    rb"(?=[,>])(?>(?s:.){0,400}?>\()\s*+(?:\):|(?:\.\.\.)?[\w$]++\??:)))"
)


def respell(data: bytes) -> bytes:
    # With type arguments, a tagged template parses as two comparisons or not at all.
    if b">`" in data:
        inner = (
            rb"""=>|[^<>`'"$/]|\$(?!\{)|"[\w -]*"|'[\w -]*'|/\*[^`]{0,400}?\*/|//[^`\n]{0,400}"""
        )
        nested = rb"%b|<(?:%b|<(?:%b)*+>)*+>" % (inner, inner, inner)
        data = blanked(data, rb"(<(?<=[\w)]<)(?:%b){1,2000}+>)`" % nested)
    # So does a call with `typeof import("a")` among them.
    if b"typeof import(" in data:
        data = re.sub(rb"(?<=typeof )import\([^()\n]*\)", lambda m: b"i" * len(m[0]), data)
    # `new A!(b)` would call what `new A` makes.
    if b"new " in data:
        data = blanked(data, rb"new [\w$.]++(!)[(.]")
    # `repair` would mend the rest too, but only after a parse. The text of JSX can look like it.
    if b"</" in data or b"/>" in data:
        return data
    if b"out " in data or b"<in " in data:
        data = blanked(data, _VARIANCE)
    return _ended_signatures(data, _SIGNATURE)


def _ended_signatures(data: bytes, signature: bytes) -> bytes:
    """In a type, a line that starts with `<T>(` would run on from the signature before it."""
    if b" <" not in data and b"\t<" not in data:
        return data
    ended = bytearray(data)
    for line in compiled(signature).finditer(data):
        if re.search(
            rb"[:>|].*[\w\])}\"']$|(?<!=)>$|^\s*[\])}]$", _code_line_before(data, line.start())
        ):
            ended[line.end() - 2] = ord(";")
    return bytes(ended)


def _code_line_before(data: bytes, at: int) -> bytes:
    while at > 0:
        start = data.rfind(b"\n", 0, at) + 1
        line = data[start:at].partition(b"//")[0].strip()
        if line and not line.startswith((b"/*", b"*")):
            return line[-300:]
        at = start - 1
    return b""


def repair(data: bytes, root: ts.Node) -> bytes:
    data = blanked(_ended_signatures(data, _MAY_BE_SIGNATURE), rb"export\s+(type)\s+\*")
    data = blanked(data, _MAY_BE_VARIANCE)
    # An imported type with `[]` or type arguments, and `using` as a name.
    data = re.sub(_IMPORTED_TYPE, lambda found: b"i" * len(found[0]), data)
    data = re.sub(rb"using\b(?<!\wusing)(?![ \t]+[\w$])", b"usin_", data)
    # The signature of a default function that has no name.
    data = re.sub(rb"default function (?=\([^{\n]*;\s)", b"function ________", data)
    # A mapped type's `+?`, and an escaped backtick in a template literal type.
    data = blanked(data, rb"\](\+)\?:")
    data = re.sub(rb"\\[\\`]", b"__", data)
    # A keyword as part of a tag's name, or as an attribute's.
    data = re.sub(rb"(</?[A-Z]\w*\.)default\b", rb"\1_efault", data)
    if re.search(rb"=[\"'{]", data):
        data = re.sub(rb"(?<=\s)(?=(?:in|class|for|default|async|await)=[\"'{]).", b"_", data)
    # In JSX a bare `&` is text, which the grammar takes for a broken entity.
    repaired = bytearray(data)
    for start, end in errors(root):
        first = data.rfind(b"\n", 0, start) + 1
        for found in re.finditer(rb"(?<!&)&(?![&=])", data[first : data.find(b"\n", end)]):
            repaired[first + found.start()] = ord("|")
    return bytes(repaired)


def _template(inner: bytes) -> bytes:
    """Return an expression for a template, in which `inner` ones may stand."""
    code = rb"[^`{}]++|%b" % inner
    return rb"`(?:[^`\\$]++|\\.|\$(?!\{)|\$\{(?:%b|\{[^`{}]*+\})*+\})*+`" % code


OUTLINE = Outline(
    starts=rb"\n(?:@|(?:export|function|async|class|const|let|interface|type|describe|test|it)\b)",
    quoted=(
        rb"//[^\n]*|%b|%b|%b|%b"
        # A regular expression, known by what stands before it.
        rb"|/(?:(?<=[(,=:!&|?\[>]/)|(?<=[(,=:!&|?>\s] /)|(?<=return /))(?!\*)"
        rb"(?:[^/\\\n\[]|\\.|\[(?:[^\]\\\n]|\\.)*+\])++/"
    )
    % (
        BLOCK_COMMENT,
        DOUBLE_QUOTED,
        DOUBLE_QUOTED.replace(b'"', b"'"),
        _template(_template(_template(rb"(?!)"))),
    ),
    openers=b"/`'\"",
    interpolates=b"`",
    continued=(
        *b"= , + - * / % ^ ~ & | ? : . < ! => else do new default export".split(),
        *b"await typeof keyof extends instanceof delete".split(),
        # Without the blank, these also end a type or a name.
        *(b" >", b" >>", b" in", b" as"),
    ),
    headers=(b"if", b"while", b"for", b"else", b"} else"),
)


def casts(source: Source) -> Iterator[int]:
    """Yield each `<` that may open a cast, as in `<T>a`."""
    for found in compiled(_OPENS_CAST).finditer(source.data):
        reader, at = reader_of(source), found.start()
        place = reader.place(at)
        if place == EITHER or (place == CODE and not _follows_operand(reader, at)):
            yield at


def _follows_operand(reader: Reader, at: int) -> bool:
    if (end := reader.code_before(at)) < 0:
        return False
    if reader.code.endswith(b")", 0, end):
        start = reader.group_start(end)
        word_end = reader.code_before(start) if start > 0 else start
        return word_end > 0 and reader.name_before(word_end) not in _BEFORE_CONDITIONS
    name = reader.name_before(end)
    return name not in _BEFORE_OPERANDS if name else reader.code[end - 1] == ord("]")


def _may_be_misread(path: str, data: bytes, code: bytes) -> bool:
    """The text of JSX can hold quotes, and so can a regular expression that was taken for code."""
    if not path.endswith(".ts") and (b"</" in data or b"/>" in data or b"<!--" in data):
        return True
    rests = (data[at + 1 : at + 1000].partition(b"\n")[0] for at in find_all(code, b"/"))
    is_unclear = any(re.search(rb"""["'`/]|^\*""", rest) for rest in rests)
    # Two more characters end a line.
    has_line_ends = not data.isascii() and (b"\xe2\x80\xa8" in data or b"\xe2\x80\xa9" in data)
    return is_unclear or has_line_ends or b"\1/" in code


SURFACE = Surface(
    unclear_after=rb"[<\[\0]|!(?!=)|\?\.|(?:as|satisfies)\b",
    unclear_start=b"</",
    unclear_before=rb"(?<=[>#])(?<!=>)|(?<=<)(?:(?<=\W<)|%b)" % _AFTER_KEYWORD,
    unclear_ends=b"!>].",
    cast=rb"(?:as|satisfies)\b(?<![\w$]as)",
    unclear_within=rb"[</]|class\b",
    connectives=rb"&&|\|\||\?\?",
    openers=frozenset(b"window globalThis self global require import await".split()),
    value_end=rb"[ \t]*+(?:[,;})!<\x01]|[\r\n]|$|as\b|satisfies\b)",
    named_calls=rb"^(?:require|import)$",
    destructures=True,
    may_be_misread=_may_be_misread,
    infixes=frozenset({t.BINARY, t.WRAPPER, "augmented_assignment_expression"}),
    prefixes=frozenset({t.UNARY, t.NEW, t.RETURN, "await", "throw_statement", "spread_element"}),
    tokens={t.RETURN: (b"return",), "ternary_expression": (b"?", b":")},
    literals={"array": b"["},
    marks=(
        Mark(t.TEMPLATE, b"`"),
        Mark(t.REGEX, b"/"),
        Mark(t.TOKEN, rb"\?\.", value="?."),
        Mark(t.IMPORT, b"import|require|from"),
        Mark("namespace_import", rb"\*" + then(b"as")),
        Mark(t.DECORATOR, b"@"),
        Mark(t.WRAPPER, _MAY_OPEN_CAST, value="", first="type"),
        Mark("export", b"export" + then(rb"\*|type" + then(rb"\*")), first="from"),
        Mark(t.OBJECT, _EMPTY_BRACES, last=CHILDLESS),
        Mark(t.BLOCK, _EMPTY_BRACES, last=CHILDLESS, parents=_WITH_BRACES),
    ),
    short_function=ShortFunction(b"=>", b"", b"=>", b"function"),
    renamed=rb"\s*+(?::|as\b)",
    before_renamed=(b"{", b",", b"type"),
    ignored_member=rb"[)\s]*+\.\s*+default\b",
    quoted_name=b"",
    quoted_rename=rb"(?:^|from)\s*+$",
    quotes_keys=True,
    # The default of a last type parameter.
    no_value=rb"\s*+[A-Za-z_]\w*+>(?!=)",
    hidden_value=_CAST,
    reserved=frozenset(
        [
            *_CONSTANTS,
            *b"typeof void delete in instanceof const let var export".split(),
            # Listed so that a method of such a name is not taken for a variable.
            *b"catch finally for throw".split(),
        ]
    ),
)
