"""Read clippy's `disallowed-methods`, `disallowed-types` and `disallowed-macros`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from guardlint.importers.documents import below, documents, listed, origin_of, text
from guardlint.importers.globs import folder_in
from guardlint.importers.nesting import files_named, is_below, outermost
from guardlint.importers.values import Draft, DraftRule, Find, Read, Unsayable, attempt
from guardlint.model import GuardlintError
from guardlint.project.project import Project

TOOL = "clippy"
FILES = r"\.?clippy\.toml"
_KINDS = ("methods", "types", "macros")
# By Rust's conventions, a type's function of such a name takes no `self`.
_ASSOCIATED = (
    r"new|now|default|open|create|connect|bind|builder|current|(?:new|from)_\w+|with_capacity"
)
_PRIMITIVES = r"[iu](?:8|16|32|64|128|size)|f32|f64|str|char|bool|slice|array|pointer"
# These are in scope with no `use`.
_PRELUDE = r"std::(?:vec::Vec|string::String|boxed::Box|option::Option|result::Result|mem::drop)\b"


def read(path: Path, project: Project) -> Iterator[Read]:
    [keys] = documents(path)
    folder = folder_in(project.root, path.parent)
    nested = outermost(each for each, _ in files_named(project, FILES) if is_below(each, folder))
    scope = DraftRule(("rust",), [], [f"/{folder}"] if folder else [], nested)
    base = Draft("", TOOL, origin_of(path, project.root), [scope], severity="warning")
    crates = set(_crates(project))
    for kind in _KINDS:
        for ban in listed(keys.get(f"disallowed-{kind}") or keys.get(f"disallowed_{kind}")):
            name = str(below(ban, "path") or ban)
            yield attempt(name, _draft, base._replace(source_id=name), kind, ban, crates)


def _crates(project: Project) -> Iterator[str]:
    for _, path in files_named(project, r"Cargo\.toml"):
        with suppress(GuardlintError):
            yield str(below(documents(path)[0], "package", "name")).replace("-", "_")


def _draft(draft: Draft, kind: str, ban: Any, crates: set[str]) -> Draft:
    name = draft.source_id
    if not re.fullmatch(r"\w+(?:::\w+)*", name):
        raise Unsayable(f"`{name}` is not a plain path")
    if (crate := name.partition("::")[0]) in {*crates, "crate"} and kind != "macros":
        raise Unsayable(f"within the crate `{crate}`, only the compiler knows where a path leads")
    owner, last = ["", *name.split("::")][-2:]
    has_receiver = owner[:1].isupper() or re.fullmatch(_PRIMITIVES, owner)
    if kind == "methods" and has_receiver and not re.fullmatch(_ASSOCIATED, last):
        raise Unsayable(
            f"a call of the method `{last}` is known only by its receiver's inferred type"
        )
    usual = re.sub(r"^(?:core|alloc)::", "std::", name)
    names = [name, usual]
    if prelude := re.match(_PRELUDE, usual):
        names.append(prelude[0].rpartition("::")[2] + usual[prelude.end() :])
    if kind == "macros":
        is_in_scope = owner in ("std", "core", "alloc", *crates)
        patterns = [f"{each}!(...)" for each in ([last, name] if is_in_scope else [name])]
        sample = f'fn main() {{\n    {name}!("a");\n}}'
    elif kind == "types":
        patterns, sample = [*names, f"use {name};", f"use {usual};"], f"use {name};"
    else:
        patterns, sample = names, f"fn main() {{\n    {name}();\n}}"
    reason, other = (text(below(ban, key) or "", key) for key in ("reason", "replacement"))
    return draft._replace(
        rules=[draft.rules[0]._replace(finds=[Find("match", each) for each in patterns])],
        message="\n\n".join(filter(None, [reason, other and f"Use `{other}` instead."])),
        title=f"`{name}` is disallowed",
        name=f"no {name}",
        samples=(sample,),
    )
