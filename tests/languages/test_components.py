"""Vue, Svelte, Astro and HTML: the rules of JavaScript and TypeScript apply to the code in them."""

import random

import pytest

from harness import builtin, lesson
from tables import Row, table

BOTH = ["typescript", "javascript"]
HUSH = "guardlint: ignore[rule] it is meant"
IMPORT = 'import { load as get } from "api"'


def marked(path, code, rule="load(...)"):
    """The rule must flag just the lines that hold `load(1)` or `get(1)`."""
    rule = {"languages": BOTH, **(rule if isinstance(rule, dict) else {"match": rule})}
    lines = enumerate(code.splitlines(), 1)
    expected = [n for n, line in lines for _ in range(line.count("load(1") + line.count("get(1"))]
    return Row(rule, code, path=path, expected=expected)


def vue(template, script="", attributes="setup"):
    return f"<template>\n{template}\n</template>\n<script {attributes}>\n{script}\n</script>\n"


FOUND = {
    "a.vue": [
        vue('<p title="load(0)">load(0) {{ load(1) }}</p>\n<!-- {{ load(0) }} -->', "load(1)"),
        vue('<A :a="load(1)"\n v-b:c.d="load(1)"\n @e="n++; load(1)"\n :[load(1)]="1" />'),
        vue('<p v-if="a > b &amp;&amp; load(1)">\n<i v-for="(a, i) of load(1)" /></p>'),
        vue('<A #row="{ a = load(1) }">{{ { a: load(1) } }}</A>\n<p v-else-if=\'load(1, "a")\' />'),
        vue("<p v-pre><p>{{ load(0) }}</p>{{ load(0) }}</p>\n{{ load(1) // why\n}}"),
        vue("{{ (load(1) as A)! }}", "const a = <A>load(1)", 'lang="ts" generic="T extends A<B>"'),
        vue("", "const a = <p>{load(1) as A}</p>", 'lang="tsx"'),
        "<docs>\n<script>load(0)</script>{{ load(0) }}\n</docs>\n<style>a{b:load(0)}</style>",
        '<template lang="pug">\np(:a="load(1)") load(0)\n  | {{ load(1) }}\n</template>\n',
        "\ufeff" + vue("<p>é {{ load(1) }}</p>", "load(1)").replace("\n", "\r\n"),
    ],
    "a.svelte": [
        '<p title="load(0) {load(1)}" a={load(1)}\n {...load(1)} on:b={() => load(1, "}")}>x</p>',
        "{#if load(1)}\n{:else if load(1)}\n{@const a = load(1)}\n{:else}\n{@html load(1)}{/if}",
        "{#each load(1) as { a = load(1) }, i (load(1))}\n{:else}\n{load(1)}\n{/each}",
        "{#each load(1), i}{/each}\n{#key load(1)}{/key}\n{#await load(1)}{:then a}{:catch}{/await}",
        '<script lang="ts"></script>{#snippet a(b: B = load(1))}\n{@render c(load(1))}{/snippet}',
        "<p>it's {`}${load(1)}`} {/}/.test(load(1))} {a / load(1) / 2}</p>\n{/* load(0) */}",
        '<svelte:head><script type="application/ld+json">load(0)</script>\n'
        "<script>load(1)</script></svelte:head><style>a { b: load(0) }</style>",
        "<p\n // it's load(0)\n {@attach load(1)}></p>",
    ],
    "a.astro": [
        "---\nconst a = <A>load(1)\n---\n<p a={load(1)} b='{load(0)}' c=`${load(1)}`>load(0)</p>",
        "{load(1).map((a) => (\n<li>it's load(0)<br>\n{a < 1 && <b c={load(1)} />}</li>\n<hr>\n))}",
        "{a ? <>load(0) {load(1)}</> : load(1)}\n{/* load(0) */}\n<p is:raw>{load(0)}</p>",
        "<script>load(1) as A</script>\n{a && <script is:inline>load(1)</script>}\n{load(1)}",
    ],
    "a.html": [
        '<P onClick="return load(1)">load(0)</P>\n<SCRIPT type="text/javascript">load(1)</SCRIPT>',
        '<script type="module">load(1)</script>\n<!-- <script>load(0)</script> -->',
        '<script type="application/json">{"a": load(0)}</script><script type="importmap">load(0)'
        '</script><script type="text/x-template">load(0) <</script><textarea><script>load(0)',
        '<script>\nload(1, {{ a|tojson }}, "{% url "a" %}")\n{% if a %}load(1){% endif %}\n'
        "{# load(0) #}{{ load(0) }}\n</script>\n{% comment %}<script>load(0)</script>{% endcomment %}",
        "<script>\nload(1, {{ if .A }}1{{ else }}2{{ end }}, [{{ range .B }}{{ . }},{{ end }}])\n"
        "load(1, <%= a %>, <?= $a ?>)\n</script>",
        '<script type="text/babel">a = <A b={{ c }}>{load(1)}</A></script>',
        "<script>f({</script>\n<script>load(1)</script>",
    ],
}
NAMED = {
    "a.vue": [
        vue(
            '{{ get(1) }}\n<p :a="get(0)" v-for="get in get(1)">{{ get(0) }}</p>{{ get(1) }}',
            IMPORT,
        ),
        vue('<A :a="get(1)" v-slot="{ get }"><br>{{ get(0) }}</A>\n{{ get(1) }}', IMPORT),
        vue("{{ get(0) }}", f"{IMPORT}\nget(1)", attributes=""),
    ],
    "a.svelte": [
        f"<script module>{IMPORT}</script>\n<script>get(1)</script>\n"
        "{#each get(1) as get}{get(0)}{:else}{get(1)}{/each}\n"
        "{#await a then get}{get(0)}{:catch e}{get(1)}{/await}\n"
        "{#snippet a(get)}{get(0)}{/snippet}{#if a}{@const get = b}{get(0)}{/if}\n"
        "<A let:get>{get(0)}</A>{get(1)}",
    ],
    "a.astro": [
        f"---\n{IMPORT}\n---\n{{get(1)}}\n{{a.map((get) => <p>{{get(0)}}</p>)}}<script>get(0)</script>"
    ],
    "a.html": [f'<script type="module">{IMPORT}\nget(1)</script>\n<script>get(0)</script>'],
}


@table(
    [
        *(marked(path, code) for path, codes in FOUND.items() for code in codes),
        *(marked(path, code, "api.load(...)") for path, codes in NAMED.items() for code in codes),
        marked("a.svelte", "<script>let a; // load(1)\n</script>\n{#each a as b}{/each}", "let $A"),
        marked("a.vue", vue('<p v-if="a" />', "if (a) load(1)"), "if ($A) ..."),
        marked(
            "a.html",
            '<script>const K = "k"</script>\n<script>load(1, K)\nload(0, "{{ k }}")</script>',
            'load($_, "...")',
        ),
        marked(
            "a.vue",
            vue('<p v-if="a">{{ load(0) }}</p>\n{{ load(1) }}'),
            {"match": "load(...)", "not-inside": "if (a) ..."},
        ),
        marked("a.vue", vue("TODO", "// TODO load(1)"), {"comment": "^TODO"}),
    ]
)
def test_a_rule_flags_the_code_and_nothing_else(row):
    assert row.lines == row.expected


def with_rule(project, files, settings="", **rule):
    rule = lesson({"languages": BOTH, **rule})
    settings = f"builtin = false\n{settings}"
    return project.write({"guardlint.toml": settings, "playbook/rule.md": rule, **files})


def places(report):
    assert report.problems == ()
    return [(each.path, each.line, each.lesson) for each in report.findings]


def test_a_comment_silences_the_tag_or_the_statement_below_it(project):
    template = f'<!-- {HUSH} -->\n<A\n  b\n  :c="load(0)"\n>\n{{{{ load(1) }}}}</A>'
    files = {
        "a.vue": vue(template, f"// {HUSH}\nload(0)\nload(1)"),
        "b.svelte": f"<!-- {HUSH} -->\n{{#if a &&\n load(0)}}{{/if}}\n<!-- {HUSH} -->\n<p />",
        "c.astro": f"{{/* {HUSH} */}}\n{{load(0)}}",
        "d.html": f"<script>\n{{# {HUSH} #}}\nload(0)\n</script>",
    }
    assert places(with_rule(project, files, match="load(...)").check(cache=False)) == [
        ("a.vue", 7, "rule"),
        ("a.vue", 12, "rule"),
        ("b.svelte", 4, "unused-suppression"),
    ]


def test_a_rule_on_a_whole_file_sees_all_its_scripts_together(project):
    files = {
        "a.html": '<p>\n<script type="module">open()</script><script>close()</script>',
        "b.html": '<p>close()\n<script type="module">open()</script><script>a()</script>',
        "c.vue": vue("{{ close() }}", "open()", attributes=""),
        "d.vue": vue("", "open()"),
    }
    with_rule(project, files, companion="{stem}.md", **{"has": "open()", "not-has": "close()"})
    assert places(project.check(cache=False)) == [("b.html", 1, "rule"), ("d.vue", 1, "rule")]


def test_a_word_in_code_that_does_not_parse_is_reported(project):
    with_rule(project, {"a.vue": vue('<p :a="load(1,, ]" />')}, match="load($A)")
    assert places(project.check(cache=False)) == [("a.vue", 2, "unparsed-code")]


SWALLOWS = 'async function posts() {\n  try { return await api.get("/a") } catch { return [] }\n}'


def test_built_ins_leave_generated_pages_and_minified_scripts_alone():
    page = f"<script>\n{SWALLOWS}\n</script>\n"
    packed = f"<script>{'if(a){b()}c&&d();' * 30}{SWALLOWS.replace(chr(10), '')}</script>\n"
    assert len(builtin("swallowed-error", "a.html", page + packed)) == 1
    assert not builtin("swallowed-error", "a.html", f'<meta name="generator" content="A 1">{page}')


LONG = "".join(f"  const a{n} = {n}\n" for n in range(40))
FRESH = 'import { fresh } from "new"'
OLD = 'import { old } from "old"'
FIXES = {
    "template first": (
        "a.vue",
        vue('<p :a="old(1)">{{ old(2) }}</p>', f"{OLD}\n{LONG}old(3)\n{LONG}"),
        vue('<p :a="fresh(1)">{{ fresh(2) }}</p>', f"{FRESH}\n{LONG}fresh(3)\n{LONG}"),
    ),
    "indented, with no import yet": (
        "a.svelte",
        "<script>\n\t/** A. */\n\tlet a\n</script>\n{#if a}{old(1)}{/if}\n",
        f"<script>\n\t{FRESH}\n\t/** A. */\n\tlet a\n</script>\n{{#if a}}{{fresh(1)}}{{/if}}\n",
    ),
    "a tag still uses the import": (
        "a.svelte",
        f"<script>\n\t{OLD}\n</script>\n{{a}}<old.A />{{old(1)}}\n",
        f"<script>\n\t{OLD}\n\t{FRESH}\n</script>\n{{a}}<old.A />{{fresh(1)}}\n",
    ),
    "around markup": (
        "a.astro",
        f"---\n{OLD}\n---\n{{old(<p>a {{b}}</p>)}}\n",
        f"---\n{FRESH}\n---\n{{fresh(<p>a {{b}}</p>)}}\n",
    ),
    "no script to import in": ("a.svelte", "{old(1)}\n", None),
    "the template cannot see the script": ("a.vue", vue("{{ old(1) }}", "a()", ""), None),
    "no module": ("a.html", "<script>\nold(1)\n</script>\n", None),
}


@pytest.mark.parametrize("name", FIXES)
def test_a_fix_brings_its_import_into_the_script(project, name):
    path, before, after = FIXES[name]
    with_rule(project, {path: before}, match="old($X)", fix="fresh($X)", imports=[FRESH])
    project.run("check", "--fix", "--unsafe-fixes")
    assert project.read(path) == (after or before)


def test_no_fix_ends_an_attribute_or_moves_what_is_not_code(project):
    files = {
        "a.vue": vue("<p :a=\"old(1)\" :b='old(2)' />"),
        "b.html": '<script>old(1)\nold("{{ a }}")</script>',
        "c.astro": "{old(<p>a</p>)}",
    }
    with_rule(project, files, match="old($X)", fix='fresh($X, "v2", $X)').run(
        "check", "--fix", "--unsafe-fixes"
    )
    assert [project.read(path) for path in files] == [
        vue("""<p :a="fresh(1, 'v2', 1)" :b='fresh(2, "v2", 2)' />"""),
        '<script>fresh(1, "v2", 1)\nold("{{ a }}")</script>',
        files["c.astro"],
    ]


def test_quotes_that_are_a_part_of_a_string_are_not_swapped(project):
    before = vue('<p :a="old(1)" />')
    with_rule(project, {"a.vue": before}, match="old($X)", fix='fresh($X, `say "a"`)')
    assert project.run("check", "--fix", "--unsafe-fixes").returncode == 1
    assert project.read("a.vue") == before


@table(
    [
        marked("a.html", '<a href="javascript:load(1)">\n<a href="load(2)">'),
        marked("a.svelte", "<script>\n$: a = load(1)\n$: { get(1) }\nb: c()\n</script>", "$: $S"),
    ]
)
def test_a_link_and_a_reactive_statement_are_code(row):
    assert row.lines == row.expected


def test_a_fix_leaves_no_handler_empty(project):
    before = vue('<p @a="old(1)" @b="a(); old(2)" />')
    with_rule(project, {"a.vue": before}, match="old($X)", fix="").run("check", "--unsafe-fixes")
    assert project.read("a.vue").count("old(") == 1
    assert '@a="old(1)"' in project.read("a.vue")


def test_a_fix_renames_no_attribute(project):
    with_rule(project, {"a.svelte": "<A {old} bind:old b={old} />"}, match="old", fix="fresh")
    project.run("check", "--fix", "--unsafe-fixes")
    assert project.read("a.svelte") == "<A {old} bind:old b={fresh} />"


def test_only_the_scripts_of_a_page_are_measured(project):
    markup = "".join(f"<p>row {n}</p>\n" for n in range(30))
    function = "<script>\nfunction f(a) { return a ? b : c ? d : e }\n</script>"
    files = {"a.html": markup + function, "b.html": markup, "c.vue": vue(markup)}
    with_rule(project, files, "[metrics]\ncomplexity = 2\nfile-length = 20\n", match="x()")
    assert [each[:2] for each in places(project.check(cache=False))] == [
        ("a.html", 32),
        ("c.vue", 1),
    ]


def test_against_a_base_only_new_code_counts(project):
    with_rule(project, {"a.vue": vue("{{ load(0) }}", "load(2)")}, match="load(...)").commit()
    project.write({"a.vue": vue("<p>\n  {{ load(0) }}\n  {{ load(1) }}\n</p>", "load(2)")})
    found = project.json("check", "--base", "HEAD")["findings"]
    assert [each["line"] for each in found] == [4]


def test_any_cut_of_a_file_is_read_without_a_failure(project):
    chance, files = random.Random(1), {}
    for path, codes in FOUND.items():
        for number in range(40):
            one, other = chance.choice(codes), chance.choice(codes)
            code = one[: chance.randrange(len(one))] + other[chance.randrange(len(other)) :]
            files[f"{number}/{path}"] = code
    assert with_rule(project, files, match="load(...)").check(cache=False).problems == ()


def test_endless_nesting_is_refused_with_its_cause(project):
    with_rule(project, {"a.astro": "{load(1) && <b>" * 2000}, match="load(...)")
    [problem] = project.check(cache=False).problems
    assert "nested too deeply" in problem.message


def test_the_baseline_holds_a_finding_while_the_markup_around_it_changes(project):
    with_rule(project, {"a.svelte": "<p>{load(0)}</p>\n"}, match="load(...)").run("baseline")
    project.write({"a.svelte": "{load(1)}\n{#if a}\n  <b c={d}>{load(0)}</b>\n{/if}\n"})
    assert [each["line"] for each in project.json("check")["findings"]] == [1]


def test_an_ignore_comment_of_another_tool_is_noticed_once(project):
    with_rule(project, {"a.vue": vue("<p />", "a()")}, match="load(...)").commit()
    quiet = "eslint-disable-next-line"
    project.write({"a.vue": vue(f"<!-- {quiet} -->\n<p />", f"// {quiet}\na()")})
    found = project.json("check", "--base", "HEAD")["findings"]
    assert [each["line"] for each in found] == [2, 6]


def test_a_finding_in_markup_has_the_name_that_it_has_in_plain_text(project):
    """Baselines hold such names from before these files had a language."""
    files = dict.fromkeys(("a.html", "a.txt"), '<p>a</p><a\n b="oops">c</a>\n')
    with_rule(project, files, languages=["any"], paths=["a.*"], text="oops")
    page, plain = project.check(cache=False).findings
    assert page.identity == plain.identity
