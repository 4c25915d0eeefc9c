"""The packages of Python."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from guardlint.syntax.manifests import (
    ANYTHING,
    ImportLine,
    Listing,
    Manifest,
    import_line,
    table_at,
)

_NAME = r"[A-Za-z0-9][\w.-]*"
_IMPORT = rb"(?:\xef\xbb\xbf|[^#\"']*[:;])?\s*(?:from\s+|import\s+(?:[\w. ]+,\s*)*)%b\b"
# Well-known packages whose module cannot be worked out from their name.
_MODULES = {
    "attrs": "attr",
    "beautifulsoup4": "bs4",
    "djangorestframework": "rest_framework",
    "grpcio": "grpc",
    "mysqlclient": "MySQLdb",
    "opencv-python": "cv2",
    "pillow": "PIL",
    "protobuf": "google.protobuf",
    "pycryptodome": "Crypto",
    "scikit-image": "skimage",
    "scikit-learn": "sklearn",
}


def _requirements(text: str) -> Listing:
    text = re.sub(r"(?m)(?:^|\s)#.*", "", text)
    files = re.findall(r"(?m)^[ \t]*(?:-r|--requirement)[\s=]*(\S+)", text)
    folders = re.findall(
        r"(?m)^[ \t]*(?:(?:-e|--editable)[\s=]*(?![\w+]+:)|(?=\.))([\w./-]+)", text
    )
    addresses = re.findall(rf"(?m)^[ \t]*(?:-e\s+)?[\w+]+://\S*/({_NAME}?)(?:\.git|[@#\s]|$)", text)
    return Listing(
        packages=[*_names(text), *re.findall(rf"[#&]egg=({_NAME})", text)],
        is_complete=True,
        possible=addresses,
        includes=[*files, *folders],
    )


def _further_requirements(text: str) -> Listing:
    """A file such as requirements-dev.txt adds to a list that stands elsewhere."""
    return _requirements(text)._replace(is_complete=False)


def _pyproject(data: dict[str, Any]) -> Listing:
    project, poetry = table_at(data, "project"), table_at(data, "tool", "poetry")
    is_dynamic = "dependencies" in str(project.get("dynamic")) and "dependencies" not in poetry
    named = table_at(data, "tool", "setuptools", "dynamic", "dependencies").get("file", [])
    files = list(map(str, named if isinstance(named, list) else [named]))
    sources = (table_at(data, "tool", "uv", "sources"), table_at(poetry, "dependencies"))
    return Listing(
        packages=list(_dependencies(data)),
        is_complete=bool(project or "dependencies" in poetry),
        possible=ANYTHING if is_dynamic and not files else (),
        includes=[*files, *(path for table in sources for path in _paths(table))],
        name=str(project.get("name") or poetry.get("name") or ""),
        is_workspace="workspace" in table_at(data, "tool", "uv"),
    )


def _dependencies(table: dict[str, Any]) -> Iterator[str]:
    """Read every table or list whose key speaks of dependencies: PEP 621's, Poetry's and the rest."""
    stack: list[tuple[Any, bool]] = [(table, False)]
    while stack:
        value, listed = stack.pop()
        if isinstance(value, dict):
            if listed:
                yield from value
            for key, item in value.items():
                stack.append((item, listed or "dependenc" in key or key.startswith("requires-")))
        elif listed and isinstance(value, list):
            yield from _names("\n".join(item for item in value if isinstance(item, str)))


def _pipfile(data: dict[str, Any]) -> Listing:
    others = ("source", "requires", "scripts", "pipenv")
    tables = [table_at(data, key) for key in data if key not in others]
    return Listing(
        packages=[name for table in tables for name in table],
        is_complete=True,
        includes=[path for table in tables for path in _paths(table)],
    )


def _setup_py(text: str) -> Listing:
    """This is a program, so only a list that is written out in full says what is absent."""
    string = r"\"[^\"\n]*\"|'[^'\n]*'"
    written = re.search(rf"install_requires\s*=\s*\[((?:{string}|#.*|[\s,])*+)\]\s*[,)]", text)

    def names(code: str) -> list[str]:
        return _names("\n".join(each[1:-1] for each in re.findall(string, code)))

    if written:
        return Listing(names(written[1]), is_complete=True, possible=names(text))
    return Listing(possible=ANYTHING if "install_requires" in text else names(text))


def _setup_cfg(text: str) -> Listing:
    lists = re.findall(r"(?m)^install[_-]requires\s*[=:](.*(?:\n(?:[ \t#].*|\r?$))*)", text)
    extras = re.findall(r"(?ms)^\[options\.extras_require\](.*?)(?=^\[|\Z)", text)
    values = "\n".join([*lists, *(re.sub(r"(?m)^[\w.-]+\s*=", "", each) for each in extras)])
    return Listing(
        packages=_names(values.replace(";", "\n")),
        is_complete=bool(lists),
        possible=ANYTHING if "file:" in values else (),
    )


def _conda(text: str) -> Listing:
    if not re.search(r"(?m)^dependencies:", text):
        return Listing()
    items = re.findall(r"(?m)^[ \t]*-\s+[\"']?(?:[\w-]+::)?(.*)", text)
    return _requirements("\n".join(items))


def _names(requirements: str) -> list[str]:
    return re.findall(rf"(?m)^[ \t]*({_NAME})", requirements)


def _paths(table: dict[str, Any]) -> list[str]:
    return [str(each["path"]) for each in table.values() if "path" in table_at(each)]


def _imports(package: str) -> Iterator[ImportLine]:
    for module in _modules(package):
        yield import_line(module, _IMPORT)
        parent, _, last = module.rpartition(".")
        if parent:
            start = rb"\s*from\s+%b\s+import\b" % re.escape(parent.encode())
            line = import_line(last, start + rb".*\b%b\b")
            yield line._replace(word=max(parent.encode(), line.word, key=len))


def _modules(package: str) -> set[str]:
    """Return the modules that a package may be imported as: `yaml` for PyYAML."""
    name = package.lower().replace("_", "-")
    bare = re.sub(r"^(?:python-|py-?(?=\w{3}))|-(?:python|py|binary)$", "", name)
    spellings = {each.replace("-", joint) for each in (package, name, bare) for joint in "_."}
    return {_MODULES[name]} if name in _MODULES else spellings


MANIFESTS = (
    Manifest("pyproject.toml", "toml", _pyproject, _imports),
    Manifest("requirements.txt", "text", _requirements, _imports),
    Manifest("*requirements*.txt", "text", _further_requirements, _imports),
    Manifest("*requirements*.in", "text", _further_requirements, _imports),
    Manifest("requirements/*.txt", "text", _requirements, _imports),
    Manifest("Pipfile", "toml", _pipfile, _imports),
    Manifest("setup.py", "text", _setup_py, _imports),
    Manifest("setup.cfg", "text", _setup_cfg, _imports),
    Manifest("environment.y*ml", "text", _conda, _imports),
)
