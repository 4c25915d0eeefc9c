"""Read clippy's `disallowed-methods`, `disallowed-types` and `disallowed-macros`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from guardlint.importers.documents import below, documents, listed, origin_of, text
from guardlint.importers.globs import folder_in
from guardlint.importers.values import Draft, DraftRule, Find, Read, Unsayable, attempt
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
    for kind in _KINDS:
        for ban in listed(keys.get(f"disallowed-{kind}") or keys.get(f"disallowed_{kind}")):
            name = str(below(ban, "path") or ban)
            yield attempt(name, _draft, kind, name, ban, path, project.root)


def _draft(kind: str, name: str, ban: Any, path: Path, root: Path) -> Draft:
    if not re.fullmatch(r"\w+(?:::\w+)*", name):
        raise Unsayable(f"`{name}` is not a plain path")
    owner, last = ["", *name.split("::")][-2:]
    has_receiver = owner[:1].isupper() or re.fullmatch(_PRIMITIVES, owner)
    if kind == "methods" and has_receiver and not re.fullmatch(_ASSOCIATED, last):
        raise Unsayable(
            f"a call of the method `{last}` is known only by its receiver's inferred type"
        )
    names = [name]
    if prelude := re.match(_PRELUDE, name):
        names.append(prelude[0].rpartition("::")[2] + name[prelude.end() :])
    if kind == "macros":
        patterns = [f"{last if owner in ('std', 'core') else name}!(...)"]
        sample = f'fn main() {{\n    {name}!("a");\n}}'
    elif kind == "types":
        patterns, sample = [*names, f"use {name};"], f"use {name};"
    else:
        patterns, sample = names, f"fn main() {{\n    {name}();\n}}"
    reason, other = (text(below(ban, key) or "", key) for key in ("reason", "replacement"))
    folder = folder_in(root, path.parent)
    finds = [Find("match", each) for each in patterns]
    return Draft(
        name,
        TOOL,
        origin_of(path, root),
        [DraftRule(("rust",), finds, [f"/{folder}"] if folder else [])],
        "\n\n".join(filter(None, [reason, other and f"Use `{other}` instead."])),
        "warning",
        title=f"`{name}` is disallowed",
        name=f"no {name}",
        samples=(sample,),
    )
