"""Turn a rule of ast-grep's into a `node` mapping, or into patterns where those say the same."""

from __future__ import annotations

import re
from typing import Any

from guardlint.importers.documents import is_on, listed, mapping, text
from guardlint.importers.values import Find, Keys, Test, Unsayable

_RELATIONS = ("inside", "has", "precedes", "follows")
_MOST_PARTS = 5000
# The steps of a selector such as `call > identifier`, from the node on their right.
_STEPS: dict[str, tuple[str, Keys]] = {
    ">": ("inside", {}),
    "": ("inside", {"stop-by": "end"}),
    "+": ("follows", {}),
    "~": ("follows", {"stop-by": "end"}),
}
_HOLE = r"\$[A-Z_][A-Z0-9_]*"
_CALLEE = rf"(?:{_HOLE}\.)?[A-Za-z_]\w*(?:(?:\.|::)[A-Za-z_]\w*)*!?"
# In these an argument has no keyword, which a hole of ast-grep's would take and guardlint's not.
_PLAIN_ARGUMENTS = ("javascript", "typescript", "go", "java", "rust")


def with_holes(code: str) -> str:
    """Respell `$$$ARGS` as `$...ARGS`. A name that starts with `_` captures nothing."""
    code = re.sub(
        r"(?<![\w$])(\$|\$\$\$)_[A-Z0-9_]*\b", lambda x: "$_" if x[1] == "$" else "$$$", code
    )
    return code.replace("$$$", "$...")


def plain_finds(node: Keys, language: str) -> list[Find]:
    """Return `match` patterns for a rule that only names calls, and else nothing.

    They also find those calls under an alias, which is the same mistake.
    """
    if not set(node) <= {"code", "where"}:
        return []
    holes = rf"|{_HOLE}(?:, {_HOLE})*" if language in _PLAIN_ARGUMENTS else ""
    call = rf"{_CALLEE}\((?:|\$\.\.\.\w*{holes})\)"
    finds = []
    for code in listed(node.get("code")):
        tests = []
        for capture, keys in node.get("where", {}).items():
            inner = keys["not"] if list(keys) == ["not"] else keys
            if not isinstance(inner, dict) or list(inner) != ["regex"]:
                return []
            if re.search(rf"{re.escape(capture)}\b", code):
                key = "verbatim" if inner is keys else "not-verbatim"
                tests.append(Test(key, listed(inner["regex"]), capture))
        if not re.fullmatch(call, code):
            return []
        finds.append(Find("match", code.replace("($...)", "(...)"), tuple(tests)))
    return finds


class Translator:
    def __init__(self, shared: Keys) -> None:
        self.shared = shared
        self.own: Keys = {}
        self.entered: list[str] = []
        self.parts = 0

    def whole(self, rule: Keys) -> Keys:
        """Translate a rule or a shared utility: its `rule`, `utils` and `constraints`."""
        self.own |= mapping(rule.get("utils"), "utils")
        node = self._rule(rule.get("rule"))
        constraints = mapping(rule.get("constraints"), "constraints")
        where = {f"${name}": self._rule(each) for name, each in constraints.items()}
        return _all([node, {"where": where}]) if where else node

    def _rule(self, value: Any) -> Keys:
        self.parts += 1
        if self.parts > _MOST_PARTS:
            raise Unsayable(f"with its `utils` written out, it has over {_MOST_PARTS} parts")
        keys = mapping(value, "rule")
        order = (
            "pattern",
            "kind",
            "regex",
            "nthChild",
            "all",
            "any",
            "not",
            "matches",
            *_RELATIONS,
        )
        for key in sorted(keys.keys() - order):
            raise Unsayable(f"`{key}` cannot be said")
        return _all([self._part(key, keys[key]) for key in order if key in keys])

    def _part(self, key: str, value: Any) -> Keys:
        if key == "pattern":
            return _pattern(value)
        if key == "kind":
            return _any([_selector(each) for each in text(value, key).split(",")])
        if key == "regex":
            return {key: text(value, key)}
        if key == "nthChild":
            return _position(value)
        if key in ("all", "any"):
            return (_all if key == "all" else _any)([self._rule(each) for each in listed(value)])
        if key == "not":
            inner = self._rule(value)
            return {key: inner["any"] if list(inner) == ["any"] else inner}
        if key == "matches":
            return self._utility(text(value, key))
        keys = dict(mapping(value, key))
        stop, field = keys.pop("stopBy", "neighbor"), keys.pop("field", None)
        found = ({"field": field} if field else {}) | self._rule(keys)
        if stop != "neighbor":
            found["stop-by"] = stop if stop == "end" else self._rule(stop)
        return {key: found}

    def _utility(self, name: str) -> Keys:
        if name in self.entered:
            raise Unsayable(f"the utility `{name}` is recursive")
        if name not in self.own and name not in self.shared:
            raise Unsayable(f"`matches` names `{name}`, which is in neither `utils` nor `utilDirs`")
        self.entered.append(name)
        found = self._rule(self.own[name]) if name in self.own else self.whole(self.shared[name])
        self.entered.pop()
        return found


def _pattern(value: Any) -> Keys:
    keys = value if isinstance(value, dict) else {"context": value}
    if keys.get("strictness", "smart") != "smart":
        raise Unsayable(f"`strictness: {keys['strictness']}` cannot be said")
    code = text(keys.get("context"), "pattern").strip()
    if unnamed := re.search(r"(?<!\$)\$\$[A-Z_]+", code):
        raise Unsayable(f"`{unnamed[0]}`, a hole for a token, cannot be said")
    return {"code": with_holes(code)} | ({"part": keys["selector"]} if "selector" in keys else {})


def _selector(selector: str) -> Keys:
    if not re.fullmatch(r"\s*\w+(?:(?:\s*[>+~]\s*|\s+)\w+)*\s*", selector):
        raise Unsayable(f"the selector `{selector.strip()}` under `kind` cannot be said")
    found: Keys = {}
    for step, kind in re.findall(r"([>+~]?)\s*(\w+)", selector):
        relation, reach = _STEPS[step]
        found = {"kind": kind} | ({relation: found | reach} if found else {})
    return found


def _position(value: Any) -> Keys:
    keys = value if isinstance(value, dict) else {"position": value}
    if "ofRule" in keys or not re.fullmatch(r"\d{1,5}", str(keys.get("position"))):
        raise Unsayable("`nthChild` with `ofRule` or a formula cannot be said")
    return {"position": int(keys["position"]) * (-1 if is_on(keys.get("reverse")) else 1)}


def _all(parts: list[Keys]) -> Keys:
    """Write the parts in one mapping, unless that changes which of them binds a capture first."""
    parts = [each for part in parts for each in (part["all"] if list(part) == ["all"] else [part])]
    order = ["code", "part", "kind", "regex", "position", "all", "any", "not", *_RELATIONS, "where"]
    keys = [key for part in parts for key in part]
    binding = [order.index(key) for part in parts for key in part if "$" in repr(part[key])]
    if len(set(keys)) == len(keys) and binding == sorted(binding):
        return {key: value for part in parts for key, value in part.items()}
    first = [part for part in parts[:1] if set(part) <= set(order[:5])]
    return {**(first[0] if first else {}), "all": parts[len(first) :]}


def _any(parts: list[Keys]) -> Keys:
    parts = [each for part in parts for each in (part["any"] if list(part) == ["any"] else [part])]
    if len(parts) == 1:
        return parts[0]
    for key in ("kind", "code", "regex"):
        if parts and all(list(part) == [key] for part in parts):
            return {key: [each for part in parts for each in listed(part[key])]}
    return {"any": parts}
