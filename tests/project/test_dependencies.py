"""`when: dependency` turns a rule off only where the package is known to be absent."""

import json

import pytest

from harness import Folder, lesson

CODE = {
    ".ts": "needle()",
    ".py": "needle()",
    ".go": "package a\nvar a = needle()",
    ".sql": "needle",
}
CODE[".java"] = "class A { int a = needle(); }"
CODE |= {".rs": "fn a() { needle(); }", ".rb": "needle()", ".php": "needle();", ".cs": "needle();"}


def npm(*packages, version="1", **keys):
    return json.dumps({"dependencies": dict.fromkeys(packages, version), **keys})


def pep621(*packages, name="a"):
    return f'[project]\nname = "{name}"\ndependencies = {json.dumps(packages)}\n'


def pom(*artifacts, head=""):
    each = "<dependency><artifactId>{}</artifactId><groupId>g</groupId></dependency>"
    listed = "".join(map(each.format, artifacts))
    return f"<project>{head}<dependencies>{listed}</dependencies></project>"


def gradle(*lines):
    return "dependencies {\n" + "".join(f"  implementation({line})\n" for line in lines) + "}\n"


RUFF = {"pyproject.toml": "[tool.ruff]\nline-length = 100\n"}
PNPM = {"package.json": '{"private": true}', "pnpm-workspace.yaml": "packages: ['*']"}
DB = {"db/package.json": npm("left", name="@x/db")}
PARENT = "<parent><groupId>g</groupId><artifactId>p</artifactId></parent>"
MODULES = "<modules><module>m</module></modules>"
CATALOG = {"gradle/libs.versions.toml": '[libraries]\nnick = { module = "g:left" }\n'}
# The file that is checked, and the files around it. The package is `left`.
PRESENT = [
    ("m/a.ts", {"package.json": npm("left"), "m/package.json": '{"type": "module"}'}),
    ("m/a.ts", {"package.json": npm("left", workspaces=["m"]), "m/package.json": npm("right")}),
    ("m/a.ts", {**PNPM, **DB, "m/package.json": npm("@x/db", version="workspace:*")}),
    ("m/a.ts", {**DB, "m/package.json": npm("@x/db", version="file:../db")}),
    ("a.ts", {"package.json": npm("nick", version="npm:left@1")}),
    ("a.ts", {"package.json": npm("right"), "deno.json": '{"imports": {"a": "npm:left@1"}}'}),
    ("a.py", {**RUFF, "setup.py": 'setup(install_requires=[\n  "left[a]>=1",  # why\n])'}),
    ("a.py", {**RUFF, "setup.cfg": "[options]\r\ninstall_requires =\r\n  right\r\n  Left>=1\r\n"}),
    ("a.py", {**RUFF, "Pipfile": '[packages]\nleft = "*"\n'}),
    ("a.py", {**RUFF, "environment.yml": "dependencies:\n  - pip:\n    - left==1\n"}),
    ("a.py", {"requirements.txt": "-r deps/base.txt\n", "deps/base.txt": "-r base.txt\nleft\n"}),
    ("a.py", {"pyproject.toml": pep621("right"), "Requirements.txt": "left\n"}),
    ("a.cs", {"A.CSPROJ": '<Project><PackageReference Include="left" /></Project>'}),
    ("a.py", {"requirements.txt": "right\n", "requirements-dev.txt": "left\n"}),
    ("a.py", {"requirements.txt": "-e git+https://example.com/x.git#egg=left\n"}),
    ("a.py", {**RUFF, "requirements/prod.txt": "left\n"}),
    ("m/a.py", {"m/requirements.txt": "-e ../lib\n", "lib/pyproject.toml": pep621("left")}),
    ("m/a.py", {"pyproject.toml": pep621("left"), "m/pyproject.toml": RUFF["pyproject.toml"]}),
    (
        "m/a.py",
        {
            "pyproject.toml": '[tool.uv.workspace]\nmembers = ["*"]\n',
            "m/pyproject.toml": pep621("my_db"),
            "db/pyproject.toml": pep621("left", name="my-db"),
        },
    ),
    ("m/A.java", {"pom.xml": pom("left"), "m/pom.xml": pom("right", head=PARENT)}),
    (
        "m/A.java",
        {
            "pom.xml": pom(head=MODULES),
            "m/pom.xml": pom("db", head=PARENT),
            "db/pom.xml": pom("left", head=f"{PARENT}<artifactId>db</artifactId>"),
        },
    ),
    ("A.java", {"build.gradle.kts": gradle("libs.left")}),
    ("A.java", {"build.gradle.kts": 'plugins { id("left") version "1" }\n' + gradle()}),
    ("A.java", {"build.gradle": "plugins { id 'left' }\n" + gradle()}),
    ("A.java", {"build.gradle": "apply plugin: 'left'\n" + gradle()}),
    ("A.java", {"build.gradle": gradle("group: 'g', name: 'left'")}),
    (
        "m/A.java",
        {"build.gradle": f"subprojects {{ {gradle(repr('g:left:1'))} }}", "m/build.gradle": ""},
    ),
    ("a.go", {"go.mod": "module a\nrequire left/v5 v5.0.0\n"}),
    (
        "m/a.rs",
        {
            "Cargo.toml": '[workspace.dependencies]\ndb = { path = "db" }\n',
            "m/Cargo.toml": "[dependencies]\ndb.workspace = true\n",
            "db/Cargo.toml": '[package]\nname = "db"\n[dependencies]\nleft = "1"\n',
        },
    ),
]
UNKNOWN = [
    ("a.rb", {"Gemfile": "gem 'rails'", "Gemfile.lock": "GEM\n  specs:\n    left (1.0)\n"}),
    ("a.cs", {"a.csproj": '<Project><Import Project="../common.props" /></Project>'}),
    ("a.ts", {}),
    ("a.ts", {"package.json": '{"type": "module"}'}),
    ("m/a.ts", {"package.json": npm("left"), "m/package.json": npm("right")}),
    ("scripts/a.ts", {**PNPM, **DB}),
    ("m/a.ts", {"m/package.json": npm("db", version="file:../../outside")}),
    ("m/a.ts", {"m/package.json": '{"name": {{ name }}}'}),
    ("a.py", RUFF),
    ("a.py", {**RUFF, "requirements-dev.txt": "pytest\n"}),
    ("a.py", {"pyproject.toml": '[project]\ndynamic = ["dependencies"]\n'}),
    ("a.py", {"requirements.txt": "right\n", "setup.py": "setup(install_requires=read())"}),
    ("a.py", {"requirements.txt": "-r generated.txt\n"}),
    ("tests/a.py", {"pyproject.toml": pep621("left"), "tests/requirements.txt": "pytest\n"}),
    ("A.java", {"pom.xml": pom("right", head=PARENT)}),
    ("m/A.java", {**CATALOG, "m/build.gradle.kts": gradle("libs.nick")}),
    ("A.java", {"build.gradle": gradle("project(':db')")}),
    ("A.java", {"build.gradle": gradle("Deps.nick")}),
    ("m/A.java", {"m/build.gradle": gradle("'g:right:1'"), "buildSrc/build.gradle.kts": ""}),
    ("schema/a.sql", {"pyproject.toml": pep621("right"), **DB}),
]
ABSENT = [
    (
        "m/a.rs",
        {
            "Cargo.toml": '[workspace.dependencies]\nleft = "1"\nright = "1"\n',
            "m/Cargo.toml": "[dependencies]\nright.workspace = true\n",
        },
    ),
    ("a.ts", {"package.json": npm("right", "left-pad")}),
    ("a.ts", {"package.json": "{}"}),
    ("m/a.ts", {**PNPM, **DB, "m/package.json": npm("right"), "other/package.json": "broken"}),
    ("a.py", {**RUFF, "requirements.txt": "right  # not left\n# left\n"}),
    ("a.py", {**RUFF, "setup.py": 'setup(install_requires=["right"])'}),
    ("a.py", {"pyproject.toml": pep621("right"), "package.json": npm("left")}),
    ("m/A.java", {"pom.xml": pom("right"), "m/pom.xml": pom(head=f"{PARENT}<!--{pom('left')}-->")}),
    ("A.java", {"build.gradle": gradle("'g:right:1'")}),
    ("A.java", {"build.gradle": "plugins { id 'left' version '1' apply false }\n" + gradle()}),
    ("m/a.go", {"go.mod": "require left v1.0.0\n", "m/go.mod": "require right v1.0.0\n"}),
    ("a.sql", {"pyproject.toml": pep621("right")}),
]
LACKING = {
    "package.json": npm("right"),
    "requirements.txt": "right\n",
    "go.mod": "module a\n",
    "composer.json": "{}",
    "pom.xml": pom("right"),
}


def evidence(root, path, files, package="left", head=""):
    """Return what a rule takes to be known: its own `new-code` holds only on evidence."""
    suffix = path[path.rindex(".") :]
    rule = {
        "languages": ["ts", "py", "go", "java", "sql", "rust", "ruby", "php", "csharp"],
        "text": "needle",
        "when": {"dependency": package},
        "new-code": "error",
    }
    files = {
        "guardlint.toml": "builtin = false\n",
        "playbook/r.md": lesson(rule, front="severity: note"),
        path: f"{head}\n{CODE[suffix]}\n",
        **files,
    }
    report = Folder(root).write(files).check(cache=False)
    assert report.problems == ()
    return {(): "absent", (None,): "unknown", ("error",): "present"}[
        tuple(each.new_code for each in report.findings)
    ]


@pytest.mark.parametrize(
    ("expected", "path", "files"),
    [
        (name, *layout)
        for name, layouts in {"present": PRESENT, "unknown": UNKNOWN, "absent": ABSENT}.items()
        for layout in layouts
    ],
)
def test_what_the_manifests_of_a_layout_show(tmp_path, expected, path, files):
    assert evidence(tmp_path, path, files) == expected


@pytest.mark.parametrize(
    ("path", "package", "line", "expected"),
    [
        ("a.ts", "left", 'import {\n  a,\n} from "left/sub"', "present"),
        ("a.ts", "left", "const a = require('left')", "present"),
        ("a.ts", "@left/*", 'await import("@left/node")', "present"),
        ("a.ts", "left", 'import a from "./left"\nimport { left } from "left-pad"', "absent"),
        ("a.ts", "left", '// import a from "left"', "absent"),
        ("a.py", "left", "import os, left.sub as b", "present"),
        ("a.py", "PyYAML", "def f():\n    from yaml import load", "present"),
        ("a.py", "Pillow", "from PIL import Image", "present"),
        ("a.py", "google-cloud-storage", "from google.cloud import storage", "present"),
        ("a.py", "left", "from .left import a\nfrom a import left\nimport lefty", "absent"),
        ("a.go", "a.io/left", 'import (\n\tl "a.io/left/v2"\n)', "present"),
        ("a.go", "a.io/left", 'var a = "a.io/left"', "absent"),
        ("a.php", "guzzlehttp/guzzle", "<?php\nuse GuzzleHttp\\Client;", "present"),
        ("a.php", "doctrine/orm", "<?php\nuse Doctrine\\DBAL\\Connection;", "absent"),
        ("A.java", "guava", "import com.google.common.collect.Lists;", "present"),
        ("A.java", "org.slf4j:slf4j-api", "import org.slf4j.Logger;", "present"),
        ("A.java", "spring-jdbc", "import org.springframework.web.A;", "absent"),
    ],
)
def test_an_import_outweighs_the_manifests(tmp_path, path, package, line, expected):
    assert evidence(tmp_path, path, LACKING, package, line) == expected


def test_a_change_cannot_hide_its_mistake_behind_a_new_manifest(project):
    rule = {"languages": ["ts"], "match": "needle()", "when": {"dependency": "left"}}
    project.write({"playbook/r.md": lesson(rule), "package.json": npm("left"), "a.ts": ""}).commit()
    project.write({"db/package.json": '{"type": "module"}', "db/b.ts": "needle()"})
    found = project.json("check", "--base", "main")["findings"]
    assert [(each["lesson"], each["path"]) for each in found] == [("r", "db/b.ts")]


@pytest.mark.parametrize("name", ["migrations", "migrations/", "./migrations", "**/versions"])
def test_a_folder_counts_as_a_file_that_exists(project, name):
    rule = {"languages": ["python"], "match": "create_all()", "when": {"no-file": name}}
    project.write({"playbook/r.md": lesson(rule), "a.py": "create_all()"})
    assert len(project.check().findings) == 1
    assert project.write({"migrations/versions/a.py": ""}).check().findings == ()


def test_a_manifest_that_cannot_be_read_costs_the_verdict_until_it_is_excluded(project):
    rule = {"languages": ["python"], "match": "old()", "when": {"dependency": "left"}}
    project.write({"playbook/r.md": lesson(rule), "a.py": "old()\n"})
    project.write({"requirements.txt": "right\n".encode("utf-16")})
    assert project.run("check").returncode == 2
    project.write({"guardlint.toml": 'exclude = ["requirements.txt"]\n'})
    assert project.run("check").returncode == 1
