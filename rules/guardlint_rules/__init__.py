"""The built-in lessons and their coded rules: a plugin that uses only guardlint's public API."""

from __future__ import annotations

import os
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

import guardlint

_HERE = Path(__file__).parent


def guardlint_playbooks() -> list[Path]:
    # A wheel carries the playbook inside this package; a checkout has it at its top.
    packaged = _HERE / "playbook"
    return [packaged if packaged.is_dir() else _HERE.parent.parent / "playbook"]


def guardlint_coded_rules() -> Iterator[guardlint.CodedRule]:
    """Give every rule of every public module and package here, of which each lesson has one."""
    for name in sorted(os.listdir(_HERE)):
        module = name.removesuffix(".py")
        if module.isidentifier() and not module.startswith("_") and module != "playbook":
            members = vars(import_module(f"{__name__}.{module}")).values()
            yield from (member for member in members if isinstance(member, guardlint.CodedRule))
