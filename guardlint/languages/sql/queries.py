"""Group SQL's tokens into queries, clauses and expressions, without the grammar of any dialect.

A query's clauses have optional roles, so a pattern writes only those that it cares about. Words
that form no expression stay in a row, as a phrase.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby

from guardlint.languages.sql.tokens import PARENTHESES, WORD, lexed
from guardlint.syntax import tree as t
from guardlint.syntax.source import Source
from guardlint.syntax.tree import Node

_DEFINITIONS = frozenset(
    {"create", "alter", "drop", "add", "rename", "truncate", "grant", "revoke"}
)
_STARTERS = frozenset(
    {"select", "insert into", "update", "delete from", "with", "merge into", *_DEFINITIONS}
)
_CLAUSES = frozenset(
    {
        *_STARTERS,
        *("from", "where", "group by", "having", "order by", "limit", "offset", "window", "into"),
        *("join", "on", "using", "set", "values", "returning", "on conflict", "for update"),
        *("union", "intersect", "except", "then", "loop"),
    }
)
# The clauses that go on with a query rather than start the next, by the clause that opened it.
_CONTINUATIONS = {
    "with": _STARTERS,
    "insert into": {"select", "with"},
    "create": {"select", "with"},
    "alter": _DEFINITIONS - {"create"},
}
_ACTIONS = ("on delete", "on update")
# After one of these, a clause's keyword is only a word: `DO UPDATE`, `ON DELETE SET NULL`.
_BEFORE_WORDS = frozenset(
    {".", "on", "do", "key", "before", "after", "or", "grant", "revoke", "time", *_ACTIONS}
)
_ALIASED = frozenset(
    {"select", "from", "join", "update", "delete from", "insert into", "returning"}
)
_JOINS = frozenset({"left", "right", "full", "inner", "outer", "cross", "natural"})
# Words that a pattern may leave out.
_MODIFIERS = frozenset(
    {
        "if exists",
        "if not exists",
        "or replace",
        "concurrently",
        "unique",
        "temp",
        "temporary",
        "only",
    }
)
_RESERVED = frozenset(
    {"as", "when", "then", "else", "end", "if", "elsif", "return", "distinct", "by"}
)
_POWERS = {
    "or": 1,
    "and": 2,
    **dict.fromkeys(["=", "<>", "!=", "<", ">", "<=", ">=", "==", "<=>", "~", "~*"], 4),
    **dict.fromkeys(["is", "is not", "is distinct from", "is not distinct from"], 4),
    **{no + word: 4 for no in ("", "not ") for word in ("in", "like", "ilike", "between")},
    **dict.fromkeys(["||", "->", "->>", "#>", "#>>", "@>", "<@", "&&", "&", "|", "+", "-"], 5),
    **dict.fromkeys(["*", "/", "%"], 6),
    **dict.fromkeys(["over", "filter"], 7),
    "::": 8,
}
_PREFIXES = {"not": 3, "-": 7}
_SEVERAL_WORDS = frozenset(
    each for each in (*_CLAUSES, *_MODIFIERS, *_POWERS, *_ACTIONS) if " " in each
)
_FIRST_WORDS = frozenset(each.partition(" ")[0] for each in _SEVERAL_WORDS)


def parse(source: Source) -> Node:
    return Node(source, t.BLOCK, 0, len(source.data), children=_queries(lexed(source).tokens))


def _queries(tokens: Sequence[Node]) -> list[Node]:
    found: list[Node] = []
    for is_end, group in groupby(_prepared(tokens), lambda token: _mark(token) == ";"):
        queries: list[list[Node]] = []
        for clause in () if is_end else _clauses(list(group)):
            opener = queries[-1][0].value if queries else ""
            starts = clause.value in _STARTERS and clause.value not in _CONTINUATIONS.get(
                opener, ()
            )
            if not queries or starts or queries[-1][-1].value in ("union", "intersect", "except"):
                queries.append([])
            queries[-1].append(clause)
        found += map(_query, queries)
    return found


def _query(clauses: list[Node]) -> Node:
    """A lone clause or expression is no query, so that as a pattern it is found in any."""
    first = clauses[0]
    if len(clauses) > 1 or first.value in _STARTERS:
        for clause in clauses:
            clause.role = "?clause"
        return _around("query", clauses)
    items = first.children[0].children if first.children else ()
    return items[0] if not first.value and len(items) == 1 else first


def _prepared(tokens: Sequence[Node]) -> list[Node]:
    """Make one token of a keyword of several words, and of all from `CASE` to its `END`."""
    found: list[Node] = []
    cases: list[int] = []
    at = 0
    while at < len(tokens):
        token, size = tokens[at], 1
        if _mark(token) in _FIRST_WORDS:
            words = [_mark(each) for each in tokens[at : at + 4]]
            size = max(
                n
                for n in range(1, len(words) + 1)
                if n == 1 or " ".join(words[:n]) in _SEVERAL_WORDS
            )
            end = tokens[at + size - 1].end
            token = Node(token.source, WORD, token.start, end, " ".join(words[:size]))
        at += size
        found.append(token)
        if _mark(token) == "case":
            cases.append(len(found) - 1)
        elif _mark(token) == ";":
            cases.clear()
        elif _mark(token) == "end" and cases:
            first = cases.pop()
            case = _around("case", _terms(found[first + 1 : -1] or [token]), "case")
            case.start, case.end = found[first].start, token.end
            found[first:] = [case]
    return found


def _clauses(tokens: Sequence[Node]) -> Iterator[Node]:
    heads: list[Node] = []
    body: list[Node] = []
    for token in tokens:
        before = _mark(body[-1] if body else heads[-1]) if body or heads else ""
        if _mark(token) in _CLAUSES and before not in _BEFORE_WORDS:
            kinds: list[Node] = []
            while token.value == "join" and body and _mark(body[-1]) in _JOINS:
                kinds.insert(0, body.pop())
            if heads or body:
                yield _clause(heads, body)
            heads, body = [*kinds, token], []
        else:
            body.append(token)
    yield _clause(heads, body)


def _clause(heads: list[Node], body: list[Node]) -> Node:
    keyword = heads[-1].value if heads else ""
    modifiers = heads[:-1]
    while body and _mark(body[0]) in ("distinct", "all", "only") and keyword not in _DEFINITIONS:
        modifiers.append(body.pop(0))
    children = [_leaf(t.TOKEN, each, "?modifier") for each in modifiers]
    if items := _items(body, keyword):
        children.append(_around(t.LIST, items, role="?body"))
    parts = [*heads, *children, *body]
    start, end = parts[0].start, max(part.end for part in parts)
    return Node(parts[0].source, "clause", start, end, keyword, "", children)


def _items(tokens: Sequence[Node], keyword: str = "") -> list[Node]:
    items = []
    for is_comma, group in groupby(tokens, lambda token: _mark(token) == ","):
        if is_comma:
            continue
        terms = _terms(list(group), calls=keyword not in ("create", "insert into"))
        if keyword in _DEFINITIONS:
            items.append(_phrase(terms))
            items[-1].role = "?item"
        elif keyword and any(map(_is_ellipsis, terms)):
            # `FROM a ...` needs no comma.
            for dots, run in groupby(terms, _is_ellipsis):
                part = list(run)
                items += part if dots else [_item(part, keyword)]
        else:
            items.append(_item(terms, keyword))
    return items


def _item(terms: list[Node], keyword: str) -> Node:
    """An alias, a list of columns or a sort order makes no difference to what it follows."""
    if len(terms) == 1:
        return terms[0]
    if keyword not in _ALIASED and keyword != "order by":
        return _phrase(terms)
    first, *rest = terms
    for term in rest:
        term.role = "?as" if term.value == "as" else "?alias"
    return _around(t.WRAPPER, [first, *rest])


def _phrase(terms: list[Node]) -> Node:
    for term in terms:
        if term.kind == t.NAME and term.value in _MODIFIERS:
            term.role = "?modifier"
    return _around("phrase", terms)


def _terms(tokens: Sequence[Node], calls: bool = True) -> list[Node]:
    reader = _Expressions(tokens, calls)
    terms = []
    while reader.at < len(tokens):
        terms.append(reader.expression(0))
    return terms


class _Expressions:
    def __init__(self, tokens: Sequence[Node], calls: bool) -> None:
        self.tokens = tokens
        self.calls = calls
        self.at = 0

    def expression(self, power: int) -> Node:
        """Read operands for as long as the operators between them bind more tightly than `power`."""
        reserved = self._ahead(0) in _RESERVED
        left = self._operand()
        while not reserved and _POWERS.get(operator := self._ahead(0), 0) > power:
            if self.at + 1 == len(self.tokens) or self._ahead(1) in _RESERVED:
                break
            self.at += 1
            right = self.expression(_POWERS[operator])
            if operator.endswith("between") and self._ahead(0) == "and" and self._ahead(1) != ";":
                self.at += 1
                right = _around(t.LIST, [right, self.expression(_POWERS[operator])])
            if operator == "::":
                right.role = "?type"
                left = _around(t.WRAPPER, [left, right])
            else:
                left = _around(t.BINARY, [left, right], operator)
        return left

    def _operand(self) -> Node:
        token, mark = self.tokens[self.at], self._ahead(0)
        self.at += 1
        if mark in _PREFIXES and self._ahead(0) != ";":
            operand = self.expression(_PREFIXES[mark])
            return Node(token.source, t.UNARY, token.start, operand.end, mark, "", [operand])
        if token.kind == PARENTHESES:
            return _parenthesised(token)
        if token.kind not in (WORD, t.NAME, t.UNKNOWN):
            return _leaf(t.CONSTANT, token) if mark == "*" else token
        node = _leaf(t.UNKNOWN if token.kind == t.UNKNOWN else t.NAME, token)
        while self._ahead(0) == "." and self._ahead(1) != ";":
            node = _around(t.MEMBER, [node, _leaf(t.LABEL, self.tokens[self.at + 1])])
            self.at += 2
        if self._ahead(0) == "(" and self.calls and mark not in _RESERVED:
            arguments = _parenthesised(self.tokens[self.at], t.ARGUMENTS)
            node = _around(t.CALL, [node, arguments])
            self.at += 1
        return node

    def _ahead(self, count: int) -> str:
        """Return the mark of a token to come. Past the last one, the statement ends."""
        return _mark(self.tokens[self.at + count]) if self.at + count < len(self.tokens) else ";"


def _parenthesised(group: Node, kind: str = "") -> Node:
    opener, *tokens = group.children
    prepared = _prepared(tokens)
    is_query = bool(prepared) and _mark(prepared[0]) in (*_STARTERS, "where", "values")
    inner = _queries(prepared) if is_query else _items(prepared)
    kind = kind or (t.GROUP if len(inner) == 1 else t.LIST)
    if opener.kind == t.ERROR:
        opener.role = "?error"
        inner.insert(0, opener)
    return Node(group.source, kind, group.start, group.end, "", "", inner)


def _mark(token: Node) -> str:
    """Return the keyword or the symbol that a token is."""
    if token.kind == PARENTHESES:
        return "("
    return token.value if token.kind in (WORD, t.TOKEN) else ""


def _is_ellipsis(term: Node) -> bool:
    return "..." in term.source.holes.get((term.start, term.end), "")


def _leaf(kind: str, token: Node, role: str = "") -> Node:
    return Node(token.source, kind, token.start, token.end, token.value, role)


def _around(kind: str, nodes: Sequence[Node], value: str = "", role: str = "") -> Node:
    return Node(nodes[0].source, kind, nodes[0].start, nodes[-1].end, value, role, nodes)
