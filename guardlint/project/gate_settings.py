"""Read `[gate]` from the settings."""

from __future__ import annotations

from typing import NamedTuple

from guardlint.project.table import Table

GATE_KEYS = ("verify", "setup", "borrow")
TIMEOUT = 600
_MOST_REPEATS = 1000


class Verifier(NamedTuple):
    name: str
    # A line for `sh`, run in the project's root.
    command: str
    # Seconds for each run.
    timeout: float = TIMEOUT
    paths: tuple[str, ...] = ()
    repeat: int = 1


class GateSettings(NamedTuple):
    verifiers: tuple[Verifier, ...] = ()
    # False where `verify` is missing, which is not the same as `verify = []`.
    configured: bool = False
    # Installs a temporary checkout's dependencies.
    setup: str = ""
    # Untracked paths that a temporary checkout takes from the work tree.
    borrow: tuple[str, ...] = ()


def read_gate(table: Table) -> GateSettings:
    """Return the gate's part of the whole settings table, or raise an error with its line."""
    gate = table.table("gate").only(GATE_KEYS)
    verifiers: dict[str, Verifier] = {}
    for number, each in enumerate(gate.tables("verify")):
        each = _from_its_header(each, number)
        verifier = _verifier(each)
        if verifiers.setdefault(verifier.name, verifier) is not verifier:
            raise each.error("name", f"two verifiers are named `{verifier.name}`. Rename one.")
    for path in gate.texts("borrow"):
        if not path.strip("./") or path.startswith("/") or ".." in path.split("/"):
            raise gate.error("borrow", f"`{path}` must be a path below the project's root.")
    return GateSettings(
        tuple(verifiers.values()), "verify" in gate.data, gate.text("setup"), gate.texts("borrow")
    )


def _verifier(table: Table) -> Verifier:
    table.only(Verifier._fields)
    for key in ("name", "command"):
        if not table.text(key).strip() or "\0" in table.text(key):
            example = 'name = "tests" and command = "npm test"'
            raise table.error(key, f"this verifier needs a `{key}`. Write, for example, {example}.")
    repeat = table.number("repeat", 1)
    if repeat != int(repeat) or repeat > _MOST_REPEATS:
        raise table.error("repeat", f"`repeat` must be a whole number from 1 to {_MOST_REPEATS}.")
    if table.data.get("paths") == []:
        raise table.error("paths", "`paths` is empty. List at least one, or take the key out.")
    timeout = table.number("timeout", TIMEOUT)
    return Verifier(
        table.text("name"), table.text("command"), timeout, table.globs("paths"), int(repeat)
    )


def _from_its_header(table: Table, number: int) -> Table:
    """Blank the other verifiers' lines, so that an error points into this one."""
    rows = table.document.split("\n")
    starts = [at for at, row in enumerate(rows) if "gate.verify]]" in row.partition("#")[0]]
    if number >= len(starts):
        return table
    start, end = [*starts, len(rows)][number : number + 2]
    return table._replace(document="\n" * start + "\n".join(rows[start:end]))
