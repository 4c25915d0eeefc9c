"""Go."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from guardlint.languages.bash import Launchers, shell_in_calls
from guardlint.languages.go.imports import add_imports, remove_imports
from guardlint.languages.go.literals import LITERAL, elided_under, typed
from guardlint.languages.go.testing import TESTS
from guardlint.languages.sql import SQL_IN_STRINGS
from guardlint.syntax import tree as t
from guardlint.syntax.conventions import (
    USUAL_MEASURES,
    Idioms,
    Spellings,
)
from guardlint.syntax.editing import Editing, is_invalid, is_place
from guardlint.syntax.grammar import (
    Grammar,
    Lazy,
    Shape,
    around,
    assignment,
    with_blocks,
    with_label,
)
from guardlint.syntax.language import Binding, Context, DottedPath, Language, Names, Types
from guardlint.syntax.literals import number, unquote, verbatim
from guardlint.syntax.manifests import ImportLine, Listing, Manifest, import_line
from guardlint.syntax.meaning import dotted_names
from guardlint.syntax.operators import Operators, postfix, prefix
from guardlint.syntax.outline import Outline
from guardlint.syntax.scopes import bindings
from guardlint.syntax.source import Source
from guardlint.syntax.strings import Strings
from guardlint.syntax.surface import Surface
from guardlint.syntax.tree import Implied, Node, Reading

if TYPE_CHECKING:
    import tree_sitter as ts

_SCOPES = (t.BLOCK, t.FUNCTION, "if", "for", "switch", "case")
_DECLARING = frozenset({"short_var_declaration", "var_spec", "const_spec"})


def _list(grammar: Grammar, source: Source, raw: ts.Node) -> Node:
    """A list of one is that one."""
    items = grammar.named(raw)
    return grammar.lower(source, items[0]) if len(items) == 1 else Lazy(grammar, source, raw, _LIST)


def _spec(node: Node, children: list[Node]) -> list[Node]:
    names = [child for child in children if child.role == "target"]
    target = around(t.LIST, names, "target") if len(names) > 1 else names[0]
    target.role = ""
    return [target, *children[len(names) :]]


def _parameters(node: Node, children: list[Node]) -> list[Node]:
    """`a, b int` is `a int, b int`."""
    parts: list[Node] = []
    for child in children:
        names = [part for part in child.children if part.role == "name"]
        if len(names) < 2:
            parts.append(child)
            continue
        for name in names:
            kind = GRAMMAR.lower(node.source, child.raw.child_by_field_name("type"))
            end = child.end if name is names[-1] else name.end
            parts.append(Node(node.source, t.PARAMETER, name.start, end, children=[name, kind]))
    return parts


def _conversion(node: Node, children: list[Node]) -> list[Node]:
    """The grammar cannot tell `f[T](x)` from a conversion, and neither can a pattern."""
    callee, *operands = children
    arguments = Node(node.source, t.ARGUMENTS, callee.end, node.end, children=operands)
    return [_as_index(callee), arguments]


def _call(node: Node, children: list[Node]) -> list[Node]:
    callee, *generics, arguments = children
    if len(generics) != 1 or generics[0].role != "generics":
        return children
    return [_indexed(callee, generics[0]), arguments]


def _as_index(node: Node) -> Node:
    """Only types tell `f[T]()` from `fs[i]()`, so both call an index."""
    return _indexed(*node.children) if node.kind == t.WRAPPER and len(node.children) == 2 else node


def _indexed(owner: Node, generics: Node) -> Node:
    parts = [owner, *map(_as_index, generics.children)]
    return Node(owner.source, t.INDEX, owner.start, generics.end, children=parts)


def _without_types(call: Node) -> Iterator[Node]:
    """`f[T](x)` is a call of `f`, unless `T` is plainly a value."""
    callee, *rest = call.children
    if callee.kind == t.INDEX:
        function, first, *_ = callee.children
        if first.kind not in (*t.LITERALS, t.BINARY, t.CALL) and not _is_variable(first):
            yield Reading(call, t.CALL, "", [function, *rest])


def _is_variable(node: Node) -> bool:
    return node.kind == t.NAME and any(not each.paths for each in bindings(node))


def _block(node: Node, children: list[Node]) -> list[Node]:
    return [
        part for c in children for part in (c.children if c.raw.type == "statement_list" else [c])
    ]


def _case(node: Node, children: list[Node]) -> list[Node]:
    if children and children[-1].kind == t.BLOCK:
        return children
    return [*children, Node(node.source, t.BLOCK, node.end, node.end)]


def _package(path: str) -> str:
    """Return the name that a package usually has: `math/rand/v2` is `rand`."""
    last = re.sub(r"[/.]v\d+$", "", path).rpartition("/")[2]
    return last.removeprefix("go-").removesuffix("-go").removesuffix(".go")


def _scope(node: Node) -> Node:
    return node.enclosing(*_SCOPES) or node.source.root


def _binding(leaf: Node) -> Binding | None:
    parent = leaf.parent
    if parent is None or leaf.kind not in (t.NAME, t.LABEL, t.STRING):
        return None
    if parent.kind == t.IMPORT:
        package = _package(parent.children[-1].value)
        name = parent.children[0].value if len(parent.children) == 2 else package
        return Binding(name, leaf.source.root, "import", paths=((package,),))
    if leaf.role == t.NAME_ROLE and parent.raw.type == "function_declaration":
        return Binding(leaf.value, leaf.source.root, value=parent)
    if leaf.kind != t.NAME:
        return None
    if parent.kind == t.PARAMETER and leaf.role == "name":
        return Binding(leaf.value, parent.parent and parent.parent.parent, "parameter")
    return _variable(leaf, parent if parent.kind == t.LIST else leaf)


def _variable(leaf: Node, target: Node) -> Binding | None:
    """Return the binding of a name that is, or is a part of, the target of a statement."""
    holder = target.parent
    if holder is None:
        return None
    if holder.kind == "switch":
        is_alias = holder.raw.child_by_field_name("alias") and target is holder.operands[0]
        return Binding(leaf.value, holder, since=holder.operands[1].end) if is_alias else None
    if target is not holder.children[0]:
        return None
    if holder.kind == t.ASSIGN and holder.raw.type in _DECLARING:
        scope = _scope(holder)
        since = holder.end if scope.parent else 0
        return Binding(leaf.value, scope, value=_value(leaf, holder), since=since)
    if holder.kind in ("range", "receive_statement") and len(holder.children) == 2:
        declares = b":=" in leaf.source.data[target.end : holder.children[1].start]
        return Binding(leaf.value, _scope(holder) if declares else None, since=holder.end)
    written = holder.kind in (t.ASSIGN, "update", "inc_statement", "dec_statement")
    # Whoever is given a variable's address can write to it.
    lent = holder.kind == t.UNARY and holder.value == "&"
    return Binding(leaf.value, None) if written or lent else None


def _may_bind(data: bytes, start: int, end: int) -> bool:
    if data[end : end + 1] == b"(":
        return data.endswith(b"func ", 0, start)
    # In an import's path, a dot may follow the package's name: `yaml.v3`.
    return data[end : end + 1] != b"." or data.endswith((b"/", b'"', b"go-"), 0, start)


def _value(name: Node, declaration: Node) -> Node | None:
    if len(declaration.operands) != 2:
        return None
    targets, values = declaration.operands
    if targets is name:
        return values
    paired = values.kind == t.LIST and len(values.children) == len(targets.children)
    return values.children[targets.children.index(name)] if paired else None


def _wildcards(node: Node) -> Iterator[DottedPath]:
    if node.children and node.children[0].value == ".":
        yield (_package(node.children[-1].value),)


def _parents(node: Node) -> Iterator[Node]:
    """`import "a/b"` also imports from `a`."""
    path = node.children[-1]
    for slash in re.finditer("/", path.value):
        parent = Implied(path, t.STRING, path.value[: slash.start()])
        yield Reading(node, t.IMPORT, "", [*node.children[:-1], parent])


def _is_invalid(node: Node) -> bool:
    """Only a variable has an address, and only a call can stand alone or be deferred."""
    if node.kind == t.UNARY and node.value == "&":
        return not is_place(node.children[0])
    if node.kind in (t.STATEMENT, "go_statement", "defer_statement") and node.children:
        inner = node.children[0].bare()
        return inner.kind != t.CALL and inner.value != "<-"
    return is_invalid(node)


def _parameter_type(name: Node, parent: Node) -> Node | None:
    is_single = parent.kind == t.PARAMETER and parent.value != "..."
    return parent.part("") if is_single else None


def _stated_type(node: Node) -> Node | None:
    """`Pool{}`, `&Pool{}`, `x.(Pool)`, `new(Pool)` and `make([]Pool, 0)` spell their types out."""
    if node.kind == t.UNARY and node.value == "&":
        node = node.children[0].bare()
    if node.kind == "composite_literal":
        return node.children[0]
    if node.kind == "type_assertion_expression":
        return node.part("type")
    if node.kind == t.CALL and node.children[0].text in ("new", "make"):
        return next(iter(node.children[-1].children), None)
    return None


def _formats(call: Node) -> bool:
    callee = call.children[0]
    return callee.text.endswith("Sprintf") and "fmt.Sprintf" in dotted_names(callee)


_LIST = Shape(t.LIST)
_FUNCTION = Shape(
    t.FUNCTION,
    "func",
    {
        "name": t.NAME_ROLE,
        "receiver": "?receiver",
        "result": "?type",
        "type_parameters": "?generics",
    },
    finish=with_label(t.NAME_ROLE),
)
_SPEC = Shape(t.ASSIGN, roles={"name": "target", "type": "?type"}, finish=_spec)
_INITIALISED = {"initializer": "?init"}

_SHAPES = {
    **dict.fromkeys(
        ["identifier", "type_identifier", "package_identifier", "blank_identifier", "dot"],
        Shape(t.NAME, leaf=str),
    ),
    **dict.fromkeys(["int_literal", "float_literal"], Shape(t.NUMBER, leaf=number)),
    **dict.fromkeys(["true", "false", "nil", "rune_literal"], Shape(t.CONSTANT, leaf=str)),
    **dict.fromkeys(
        ["selector_expression", "qualified_type"], Shape(t.MEMBER, finish=with_label(1))
    ),
    **dict.fromkeys(["function_declaration", "method_declaration", "func_literal"], _FUNCTION),
    **dict.fromkeys(["var_spec", "const_spec"], _SPEC),
    **dict.fromkeys(["source_file", "statement_list"], Shape(t.BLOCK)),
    **dict.fromkeys(
        ["expression_switch_statement", "type_switch_statement", "select_statement"],
        Shape("switch", None, _INITIALISED),
    ),
    **dict.fromkeys(
        ["expression_case", "type_case", "communication_case", "default_case"],
        Shape("case", None, finish=_case),
    ),
    "field_identifier": Shape(t.LABEL, leaf=str),
    "interpreted_string_literal": Shape(t.STRING, leaf=unquote),
    "raw_string_literal": Shape(t.STRING, leaf=lambda text: verbatim(text[1:-1])),
    "index_expression": Shape(t.INDEX),
    "generic_type": Shape(t.WRAPPER, roles={"type_arguments": "generics"}),
    "call_expression": Shape(t.CALL, roles={"type_arguments": "generics"}, finish=_call),
    LITERAL: Shape(LITERAL),
    "type_conversion_expression": Shape(t.CALL, finish=_conversion),
    "argument_list": Shape(t.ARGUMENTS),
    "binary_expression": Shape(t.BINARY, None),
    "unary_expression": Shape(t.UNARY, None),
    "parenthesized_expression": Shape(t.GROUP),
    "literal_value": Shape("elements", roles={"keyed_element": t.KEYWORD}),
    "keyed_element": Shape(t.PAIR, finish=with_label(0)),
    # Its maker decides; it is listed so that a search for assignments finds it.
    "assignment_statement": Shape(t.ASSIGN),
    **{
        f"{word}_declaration": Shape("declaration", word, {f"{word}_spec": "?declarator"})
        for word in ("const", "var")
    },
    "pointer_type": Shape(t.UNARY, "*"),
    "short_var_declaration": Shape(t.ASSIGN, roles={":=": "?declares"}),
    "parameter_list": Shape(t.PARAMETERS, finish=_parameters),
    "parameter_declaration": Shape(t.PARAMETER, roles={"name": "name"}),
    "variadic_parameter_declaration": Shape(t.PARAMETER, None, {"name": "name"}),
    "block": Shape(t.BLOCK, finish=_block),
    "expression_statement": Shape(t.STATEMENT),
    "return_statement": Shape(t.RETURN),
    "if_statement": Shape("if", "if", {**_INITIALISED, "alternative": "?else"}, finish=with_blocks),
    "for_statement": Shape("for", "for"),
    "range_clause": Shape("range", "range"),
    "import_declaration": Shape("imports"),
    "import_spec": Shape(t.IMPORT, roles={"name": "?alias"}),
}

# The grammar reads `*f[T](x)` as a conversion to a pointer type.
_OPERATORS: Operators = {"pointer_type": prefix(1), "type_conversion_expression": postfix(2)}

GRAMMAR = Grammar(
    wheel=lambda path: "tree_sitter_go:language",
    shapes=_SHAPES,
    operators=_OPERATORS,
    makers={"expression_list": _list, "assignment_statement": assignment},
    spliced=frozenset({"import_spec_list", "var_spec_list", "literal_element", "type_elem"}),
    skipped=frozenset({"comment", "empty_statement"}),
    # Since Go 1.26 `new` also takes a value.
    repair=lambda data, root: re.sub(rb"\bnew\(", b"ne_(", data),
)


def _go_mod(text: str) -> Listing:
    """It lists indirect modules too. A module can be named without its major version."""
    modules = re.findall(r"(?m)^\s*(?:require\s+)?(\S+)\s+v\d", text)
    plain = [re.sub(r"/v\d+$", "", module) for module in modules]
    return Listing([*modules, *plain], is_complete=True, stands_alone=True)


def _imports(module: str) -> list[ImportLine]:
    line = rb'\s*(?:import\s*\(?\s*)?(?:(?!return)[\w.]+\s+)?"%b(?:/[^"]*)?"[\s;)]*(?://.*)?$'
    return [import_line(module, line)]


_IDIOMS = Idioms(
    any_type=rb"\bany\b|\binterface\s*\{\s*\}",
    named_types=("type_spec",),
    null_tests=("{0} == nil", "{0} != nil"),
    error_check=rb"if\s+\w+\s*!=\s*nil\s*\{",
    add_imports=add_imports,
    remove_imports=remove_imports,
    spellings=Spellings(
        alias="{name} {imported}", optional_chain=None, cast=None, constant="const {name} = {value}"
    ),
)
_LAUNCHERS = Launchers(
    signs=(b"os/exec", b"exec.Command"),
    last_name=rb"command",
    whole="",
    spread=r"(?:os[./])?exec\.Command(?:Context)?",
    after_context=r".*Context",
)
_STRINGS = Strings(
    keeping_functions=("Sprintf",),
    lists=(t.LIST, "elements"),
    around_lists=("composite_literal",),
    spreads=("variadic_argument",),
)

GO = Language(
    name="go",
    aliases=("golang",),
    suffixes=(".go",),
    is_data=False,
    has_directives=True,
    tests=TESTS,
    measures=USUAL_MEASURES,
    idioms=_IDIOMS,
    manifests=(Manifest("go.mod", "text", _go_mod, _imports),),
    embedded=(shell_in_calls(_LAUNCHERS), SQL_IN_STRINGS),
    strings=_STRINGS,
    parse=GRAMMAR.parse,
    comments=GRAMMAR.comments,
    comment_syntax=("// ", ""),
    locate=GRAMMAR.locate,
    editing=Editing(is_invalid=_is_invalid),
    names=Names(
        _binding,
        lambda node: (a for a in node.ancestors() if a.kind in _SCOPES or a.parent is None),
        may_bind=_may_bind,
        wildcards=_wildcards,
        wildcard_mark=rb'\.[ \t]*["`](?=[\w./~-]+["`])',
        formats=_formats,
        types=Types(
            literals={
                "string": "string",
                "integer": "int",
                "fraction": "float64",
                "boolean": "bool",
            },
            untyped=("any", "interface{}"),
            selves=(),
            definitions=("type_spec",),
            records=("struct_type",),
            annotation=_parameter_type,
            stated=_stated_type,
        ),
    ),
    outline=Outline(
        starts=rb"\n(?:func|type|var|const) ",
        quoted=rb"""//[^\n]*|/\*.*?\*/|`[^`]*`|"(?:[^\\"\n]++|\\.)*+"|'(?:[^\\'\n]|\\.)++'""",
        continued=tuple(b"= , + - * / % ^ & | < > !".split()),
    ),
    surface=Surface(
        line_comment=b"//",
        unclear_after=rb"[/\[]",
        unclear_start=rb"/",
        unclear_before=rb"(?<=/)",
        infixes=frozenset({t.BINARY, "update"}),
        prefixes=frozenset({t.UNARY, t.RETURN}),
        tokens={t.RETURN: (b"return",)},
        pairs_values=True,
    ),
    readings={t.IMPORT: _parents, t.CALL: _without_types, "elements": typed},
    borrowers={LITERAL: elided_under},
    groups=("imports", "type_declaration"),
    contexts=(
        Context("var _ = ", "\n", unless=r"[^\n({]*[\w)\]]\s*<-"),
        Context("var _ = T{", "}", t.PAIR, unless=r"default\b"),
        Context("func _() {\n", "\n}"),
        Context(),
        Context("var _ ", "\n"),
        Context("func _() { switch {\n", "\n}}"),
    ),
    fillers=("{}", "{};", "case {}:", "{} T"),
)

LANGUAGES = (GO,)
