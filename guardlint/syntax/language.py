"""What a language module tells the rest of guardlint."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from typing import TYPE_CHECKING

from guardlint.syntax.conventions import TESTS_BY_FOLDER, Idioms, Manifest, Measures, Tests
from guardlint.syntax.editing import Editing
from guardlint.syntax.outline import Outline
from guardlint.syntax.outline import Span as Span
from guardlint.syntax.strings import Strings
from guardlint.syntax.surface import Surface
from guardlint.tuples import NamedTuple

if TYPE_CHECKING:
    from guardlint.syntax.source import Source
    from guardlint.syntax.tree import Node

DottedPath = tuple[str, ...]


class Binding(NamedTuple):
    """One place that gives a name a meaning."""

    name: str
    # The node in which the name is visible. None: an assignment to a name declared elsewhere.
    scope: Node | None
    origin: str = "local"  # or "import" or "parameter"
    value: Node | None = None
    # For an import, each dotted path by which a pattern may name what it brings in.
    paths: tuple[DottedPath, ...] = ()
    # The offset before which the name still has its outer meaning.
    since: int = 0
    # The leaf that makes it. `scopes.bindings` fills this in.
    site: Node | None = None


class Types(NamedTuple):
    """How a file states types, beyond the roles "?type" and "type" of the shared tree."""

    # The type of each kind of literal: "string", "integer", "fraction" and "boolean".
    literals: Mapping[str, str]
    # Types that say nothing, and words in a type's place that leave it to the value.
    untyped: tuple[str, ...]
    inferred: tuple[str, ...] = ()
    # Names for the object whose method this is.
    selves: tuple[str, ...] = ("this",)
    # Whether a type stands before its name, so that a typed hole is `(Pool $P)`.
    come_first: bool = False
    # Whether calling a class makes an object, with no `new`.
    calls_construct: bool = False
    # The kinds of node that define a named type, and those that list members in place.
    definitions: tuple[str, ...] = ("class",)
    records: tuple[str, ...] = ()
    # The kinds of node that take a value apart by its members, and may be annotated with its type.
    destructurings: tuple[str, ...] = ()
    # Kinds of node, and generic types, that leave the type in them as it is: `Pool?`, `Optional[Pool]`.
    holders: tuple[str, ...] = ()
    wrappers: tuple[str, ...] = ()
    # Generic types whose argument `await` gives.
    futures: tuple[str, ...] = ()
    # What makes a constructor's parameter a field, and what makes a method one.
    field_modifiers: tuple[str, ...] = ()
    getters: tuple[str, ...] = ()
    # What a field's name starts with where it is declared, and not where it is used.
    field_prefix: str = ""
    # The type of a declared name, given that and its parent, where it has neither role.
    annotation: Callable[[Node, Node], Node | None] = lambda name, parent: None
    # The type that an expression of the language's own spells out, as `Pool{}` does.
    stated: Callable[[Node], Node | None] = lambda node: None


class Names(NamedTuple):
    """How a language binds names."""

    # The binding that this leaf makes, if it makes one.
    binding: Callable[[Node], Binding | None]
    # The nodes in which a name used at this node is looked up, innermost first.
    scopes: Callable[[Node], Iterable[Node]]
    # False where the text around a name shows it to be a plain use, so the tree is not built there.
    may_bind: Callable[[bytes, int, int], bool] = lambda data, start, end: True
    # The modules whose every name this IMPORT node brings in.
    wildcards: Callable[[Node], Iterable[DottedPath]] = lambda node: ()
    # A regular expression whose match ends inside each such node.
    wildcard_mark: bytes = b""
    # The module that this expression loads, as `require("fs")` does.
    loads: Callable[[Node], tuple[DottedPath, ...]] = lambda node: ()
    # Whether this call builds a message, as `"{}".format(x)` does.
    formats: Callable[[Node], bool] = lambda node: False
    # What stands between the parts of an imported path, unless that is a dot.
    separator: str = ""
    # None where files state no types. Then a rule that tests one is refused.
    types: Types | None = None


class Context(NamedTuple):
    """Code around a pattern that lets it parse."""

    before: str = ""
    after: str = ""
    # The kind that the pattern must then have, if the context suits only one.
    kind: str = ""
    # A file suffix that selects another grammar of the language.
    suffix: str = ""
    # A regular expression for the start of patterns that this context would misread.
    unless: str = ""


class Embedded(NamedTuple):
    """Code of another language that a host's files can hold."""

    language: Language
    # Gets the host and the offsets of the rules' words in it. Gives at least the pieces of code that
    # hold one of them, as `Fragment.source` makes them.
    find: Callable[[Source, Iterable[int]], Iterable[Source]]
    # A section is the file's own code, as a component's script is, and a query in a string is not.
    # Its functions are measured and own findings, and its comments always count. `find` gives each
    # whole, with its bytes in the host's order. No finding starts in text that `Fragment.separate` adds.
    is_section: bool
    # A host that holds none of these texts holds no such code. Empty: any host may.
    signs: tuple[bytes, ...] = ()


class Language(NamedTuple):
    """All that differs between languages.

    A fact whose absence would make a feature silently do nothing has no default.
    """

    name: str
    suffixes: tuple[str, ...]
    # Turns a source into the shared tree. What does not parse becomes an ERROR node.
    parse: Callable[[Source], Node]
    # Data has entries where code has statements.
    is_data: bool
    # Whether other tools take directives, such as `noqa`, from its comments.
    has_directives: bool
    tests: Tests
    # None for data and prose, which are long and repetitive by nature.
    measures: Measures | None
    # None where it is no programming language with variables, types and imports.
    idioms: Idioms | None
    # Empty where it has no packages of its own. Then the manifests of every language govern it.
    manifests: tuple[Manifest, ...]
    embedded: tuple[Embedded, ...]
    # Other names that lessons and fences may use, in lower case.
    aliases: tuple[str, ...] = ()
    # Whole file names, and interpreters named by a shebang, that select the language.
    filenames: tuple[str, ...] = ()
    interpreters: tuple[str, ...] = ()
    # A regular expression for the paths of further files, where no name or suffix says otherwise.
    paths: str = ""
    # A regular expression for how its code starts, where other grammars would accept that too.
    opening: bytes = b""
    # Languages of one family share their tree's kinds, so they can share a pattern.
    family: str = ""
    comments: Callable[[Source], Sequence[Span]] = lambda source: ()
    comment_syntax: tuple[str, str] = ("# ", "")
    names: Names | None = None
    # Other spellings of a node, by its kind: `a["b"]` is also `a.b`.
    readings: Mapping[str, Callable[[Node], Iterable[Node]]] = {}
    # What a node evaluates to, by its kind, where that is written elsewhere: `self::A` is its value.
    values: Mapping[str, Callable[[Node], Iterable[Node]]] = {}
    strings: Strings = Strings()
    # Kinds that a pattern is normalised out of, into the node's first reading.
    respelt: frozenset[str] = frozenset()
    # Kinds that only group declarations, so that a pattern with one is that one.
    groups: tuple[str, ...] = ()
    # Tried in turn until a pattern parses. Empty where the language has only `text` rules.
    contexts: tuple[Context, ...] = (Context(),)
    # Tried in turn in place of each `...`; `{}` is a plain identifier.
    fillers: tuple[str, ...] = ("{}",)
    # Turns the text of an obvious pattern into one that parses and means what it says.
    prepare: Callable[[str], str] = lambda pattern: pattern
    # Finds the holes in a pattern, where the usual spelling would clash with the language.
    holes: str = ""
    # A regular expression for the language's own variables that are spelt like holes, as `$_GET` is.
    own_variables: str = ""
    # Given the pattern before and after a hole, the code that can stand there; `{}` is an identifier.
    stand_in: Callable[[str, str], str] = lambda before, after: "{}"
    # False where a match can lie far from its words, as through a YAML alias.
    anchored: bool = True
    # Words that a source may mean without spelling them, as `$GIT` means `git`.
    implied: Callable[[Source], Iterable[bytes]] = lambda source: ()
    # An offset in each place that means one of them. Needed where the language is `anchored`.
    implied_at: Callable[[Source, bytes], Iterable[int]] = lambda source, word: ()
    # By a kind in a pattern: the nodes that can be read as one with a leaf that stands outside them.
    borrowers: Mapping[str, Callable[[Node], Iterable[Node]]] = {}
    # The file that makes a folder a package, where imports can be relative to packages.
    package_mark: str = ""
    # Code is words in a row, as in shell: parentheses group nothing, and `-rf` is two parts.
    wordwise: bool = False
    # A value that holds a hole is a mistake in the pattern, and never text that is meant.
    whole_values: bool = False
    # The tree may have a word in another letter case than the source.
    folds_case: bool = False
    # An offset inside each node of a kind, for patterns that have no word. None: walk the tree.
    locate: Callable[[Source, str], Iterable[int] | None] = lambda source, kind: None
    # Counts the errors that the grammar lets pass, so that a fix does not write one.
    faults: Callable[[Source], int] = lambda source: 0
    editing: Editing = Editing()
    # Whether a file's bytes are a minifier's output, which the built-in lessons leave alone.
    is_minified: Callable[[bytes], bool] = lambda code: False
    # Whether a file's code is in a language that guardlint lacks, as in a notebook for R.
    is_foreign: Callable[[Source], bool] = lambda source: False
    # Whether this name or label means the same in any letter case. That needs `folds_case`.
    ignores_case: Callable[[Node], bool] | None = None
    # Lets the engine parse only the declarations that hold a rule's words.
    outline: Outline | None = None
    # Lets it rule a word's hit out from the text around it. A new reading must fit what this says.
    surface: Surface | None = None
    # For a host whose sections lie in strings, as a notebook's cells do: where in the file each line
    # of their code starts, and how their text is written at an offset of it.
    line_starts: Callable[[Source], list[int]] | None = None
    spelt: Callable[[Source, int, str], str] | None = None


class Loader(NamedTuple):
    """Imports some languages."""

    load: Callable[[], Iterable[Language]]
    # All their names, aliases, suffixes, file names and interpreters. Empty: they must be loaded to
    # find out, as one that has `paths` must.
    keys: Sequence[str] = ()


class Languages:
    """The registered languages, by name and by path. Only those that may fit are loaded."""

    def __init__(self, loaders: Iterable[Loader]) -> None:
        self._loaders = [each._replace(load=cache(each.load)) for each in loaders]
        self._by_key = {key: each for each in self._loaders for key in each.keys}
        self._keyless = [each for each in self._loaders if not each.keys]
        self.named = cache(self._named)
        self._of_suffix = cache(self._with_suffix)

    @cached_property
    def all(self) -> dict[str, Language]:
        every = (language for loader in self._loaders for language in loader.load())
        return {language.name: language for language in sorted(every, key=lambda each: each.name)}

    @cached_property
    def embedded(self) -> frozenset[str]:
        """The names of the languages that can lie in the strings of another."""
        return frozenset(
            each.language.name
            for host in self.all.values()
            for each in host.embedded
            if not each.is_section and each.language.name != host.name
        )

    def of_path(self, path: str) -> Language | None:
        if not path:
            return None
        if found := self._of_suffix(suffix_of(path)):
            return found
        name = path.rpartition("/")[2]
        for each in self._candidates(name):
            if name in each.filenames or (each.paths and re.search(each.paths, path)):
                return each
        return None

    def of_shebang(self, head: bytes) -> Language | None:
        """Return the language of a script that starts with these bytes."""
        line = re.match(rb"(?:\xef\xbb\xbf)?#!(.*)", head)
        words = line[1].decode(errors="replace").split() if line else []
        for word in words:
            program = word.rpartition("/")[2].rstrip("0123456789.")
            for each in self._candidates(program):
                if program in each.interpreters:
                    return each
        return None

    def _named(self, name: str) -> Language | None:
        name = name.lower()
        fitting = (each for each in self._candidates(name) if name in (each.name, *each.aliases))
        return next(fitting, None)

    def _with_suffix(self, suffix: str) -> Language | None:
        return next((each for each in self._candidates(suffix) if suffix in each.suffixes), None)

    def _candidates(self, key: str) -> Iterator[Language]:
        if key in self._by_key:
            yield from self._by_key[key].load()
        for loader in self._keyless:
            yield from loader.load()


def suffix_of(path: str) -> str:
    """Return a path's last suffix in lower case, with its dot."""
    _, dot, suffix = path.rpartition("/")[2].rpartition(".")
    return f".{suffix.lower()}" if dot else ""


def is_test(path: str, language: Language | None) -> bool:
    """Say whether a path is a test file by its language's conventions."""
    tests = language.tests if language else TESTS_BY_FOLDER
    return re.search(tests.paths, path) is not None
