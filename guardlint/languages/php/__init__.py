"""PHP."""

import re
from collections.abc import Iterable

from guardlint.languages.php import conventions, manifests, names, testing
from guardlint.languages.php.grammar import GRAMMAR, SHORT_ECHO
from guardlint.syntax import tree as t
from guardlint.syntax.editing import Editing, is_invalid
from guardlint.syntax.import_paths import with_parents
from guardlint.syntax.language import Context, Language
from guardlint.syntax.parts import with_no_arguments
from guardlint.syntax.source import Source
from guardlint.syntax.tree import Node

_SUPERGLOBALS = r"\$(?:GLOBALS|_(?:GET|POST|REQUEST|SERVER|SESSION|COOKIE|FILES|ENV))\b"
# What stands before and after a name that can be no variable: a type, a definition, a member.
_BEFORE_NAME = (
    r"(?:\b(?:function|class|interface|trait|enum|extends|implements|const|use|namespace)\s+"
    r"|\\|->|::|#\[|\bcatch\s*\((?:[^()]*\|)?\s*|\)\s*:\s*\??)\Z"
)
_AFTER_NAME = r"\s+[&.]*\$|\\"
_UNTAGGED = GRAMMAR._replace(wheel=lambda path: "tree_sitter_php:language_php_only")
_OPEN = "<?php\n"


def _parse(source: Source) -> Node:
    """Text with no `<?php` is code if it parses as code, as an example in a lesson does."""
    if b"<?" not in source.data and not (root := _UNTAGGED.parse(source)).raw.has_error:
        return root
    return GRAMMAR.parse(source)


def _short_echoes(source: Source, word: bytes) -> Iterable[int]:
    return source.occurrences(SHORT_ECHO) if word == b"echo" else ()


def _stand_in(before: str, after: str) -> str:
    """A hole is a variable, unless it is all of a string or only a name can stand there."""
    is_quoted = before[-1:] in ("'", '"') and after[:1] == before[-1:]
    is_name = re.search(_BEFORE_NAME, before) or re.match(_AFTER_NAME, after)
    return "{}" if is_quoted or is_name else "${}"


def _prepare(pattern: str) -> str:
    """`catch { ... }` is the obvious pattern for any handler, and `"...$X..."` for a template."""
    pattern = re.sub(r"\bcatch\s*\{", "catch (...) {", pattern.removeprefix("<?php").strip())
    return re.sub(r"(?<=\.\.\.)(\$[A-Z_]\w*)(?=\.\.\.)", r"{\1}", pattern)


def _is_invalid(node: Node) -> bool:
    """One conditional needs parentheses in another's condition or end, but for `a ?: b ?: c`."""
    if node.kind != "conditional_expression":
        return is_invalid(node)
    nested = [end for end in (node.children[0], node.children[-1]) if end.kind == node.kind]
    return bool(nested) and any(each.part("body") for each in (node, *nested))


PHP = Language(
    name="php",
    suffixes=(".php", ".phtml"),
    interpreters=("php",),
    parse=_parse,
    comments=GRAMMAR.comments,
    comment_syntax=("// ", ""),
    names=names.NAMES,
    readings={
        t.IMPORT: with_parents,
        t.MEMBER: names.unqualified,
        t.NAME: names.bare_call,
        t.DECORATOR: with_no_arguments,
    },
    values={t.MEMBER: names.constant},
    contexts=(
        Context(f"{_OPEN}try {{}} ", kind=t.HANDLER, unless=r"(?!catch\b)"),
        Context(f"{_OPEN}try {{}} ", kind="finally", unless=r"(?!finally\b)"),
        Context(_OPEN, "\nclass C {}", t.DECORATOR, unless=r"(?s)(?!#\[.*\]\Z)"),
        Context(_OPEN, "\n;"),
        Context(f"{_OPEN}class C {{", "\n}", unless=r"(?:if|for|foreach|while|do|switch|try)\b"),
        Context(f"{_OPEN}[", "];", t.PAIR, unless=r"(?s)(?!.*=>)"),
    ),
    fillers=("{}", "{};", "${}", "const {} = 0;", "case {}:", "$a as ${}"),
    prepare=_prepare,
    own_variables=_SUPERGLOBALS,
    stand_in=_stand_in,
    folds_case=True,
    ignores_case=names.ignores_case,
    implied=lambda source: (b"echo",),
    implied_at=_short_echoes,
    # Blade's own tags are not read.
    is_foreign=lambda source: source.path.lower().endswith(".blade.php"),
    editing=Editing(is_invalid=_is_invalid),
    is_data=False,
    has_directives=True,
    tests=testing.TESTS,
    measures=conventions.MEASURES,
    idioms=conventions.IDIOMS,
    manifests=manifests.MANIFESTS,
    embedded=conventions.EMBEDDED,
    strings=conventions.STRINGS,
)

LANGUAGES = (PHP,)
