"""`add-lesson` learns from a fix in each language, and the rule finds another spelling."""

import pytest

from incidents import fixed, flagged, learn

# A file, the code around a fix, the fix's two sides, and the same mistake in another file.
FIXES = [
    (
        *("a.rs", "async fn f() {\n    %s;\n}\n"),
        *("std::thread::sleep(WAIT)", "tokio::time::sleep(WAIT).await"),
        "use std::thread::sleep; fn g() { m!(sleep(a)); }",
    ),
    (
        *("A.cs", "class A {\n  object F() => %s;\n}\n", "DateTime.Now", "DateTime.UtcNow"),
        "class B { object G() => System.DateTime.Now; }",
    ),
    (
        *("a.rb", "def f(user)\n  user.%s :name, params[:name]\nend\n"),
        *("update_attribute", "update_column", "a&.update_attribute(:b, 1)"),
    ),
    (
        *("a.php", "<?php\nfunction f($ids, $id) {\n  return in_array($id, $ids%s);\n}\n"),
        *("", ", true", "<?php \\in_array(1, $_GET);"),
    ),
    (
        *("a.tf", 'resource "aws_db" "main" {\n  engine = "pg"\n%s}\n', "", "  encrypted = true\n"),
        'resource aws_db b { engine = "my" }\nresource aws_vpc c {}',
    ),
    (
        *("a.toml", '[tool.mypy]\nfiles = "src"\nignore_errors = %s\n', "true", "false"),
        "tool.mypy = { ignore_errors = true }",
    ),
    (
        *(
            "a.vue",
            '<template><p /></template>\n<script lang="ts">\nconst n: number = %s\n</script>\n',
        ),
        *("result.rowCount", "result.count", '<template><p :a="r?.rowCount" /></template>'),
    ),
    (
        *("a.svelte", "<script>\n  let { order } = $props()\n</script>\n<p>{%s(order.note)}</p>\n"),
        *("escape", "encodeURIComponent", "<script>escape (a)</script>"),
    ),
    (
        *("a.astro", "---\nconst page = await fetch(url%s)\n---\n<p>{page}</p>\n"),
        *("", ", { signal }", "{window.fetch(a)}"),
    ),
    (
        "a.ipynb",
        '{"cells": [{"cell_type": "code", "source": ["import requests\\n",\n"requests.get(url%s)"]}]}',
        *("", ", timeout=10"),
        '{"cells": [{"cell_type": "code", "source": "from requests import get; get(a)"}]}',
    ),
]


@pytest.mark.parametrize(
    ("path", "around", "bad", "good", "other"), FIXES, ids=[f[0] for f in FIXES]
)
def test_the_learnt_rule_finds_the_same_mistake_elsewhere(project, path, around, bad, good, other):
    commit = fixed(project, path, around % bad, around % good, {f"other/{path}": f"{other}\n"})
    learn(project, "--from-commit", commit)
    assert flagged(project) == [f"other/{path}:1"]


def test_an_edit_in_a_component_is_named_by_its_place_in_the_file(project):
    around = '<template>\n<p />\n</template>\n<script lang="ts">\nlet n = <number>r.%s\n</script>\n'
    commit = fixed(project, "a.vue", around % "rowCount", around % "count")
    said = learn(project, "--from-commit", commit, "--pattern", "$R.length")
    assert [(each["path"], each["line"]) for each in said["missed"]] == [("a.vue", 5)]


def test_components_can_be_the_examples(project):
    files = {"bad.svelte": "<p>{escape(a)}</p>", "good.svelte": "<p>{encodeURIComponent(a)}</p>"}
    project.write({**files, "a.ts": "escape (b)\n"})
    learn(project, "--bad", "bad.svelte", "--good", "good.svelte")
    assert flagged(project) == ["a.ts:1", "bad.svelte:1"]
