"""YAML patterns: structure, aliases, templates, and files as they are really saved."""

import random

import pytest
import yaml

from harness import findings, lesson, lines

IMAGE = "image: $IMAGE"


def flagged(rule, code, **keys):
    return lines(rule, code, "yaml", **keys)


def places(rule, code, **keys):
    return [(f.line, f.column, f.end_column) for f in findings(rule, code, "yaml", **keys)]


def test_keys_match_in_any_order_and_style_among_others():
    code = "- {b: 2, c: 3, a: 1}\n- a: '1'\n  \"b\": !custom 2\n- {a: 1, b: 3}\n- a: 1\n"
    assert flagged("a: 1\nb: 2", code) == [1, 2]


def test_a_pattern_of_one_key_points_at_that_entry():
    assert places(IMAGE, "name: web\nimage: nginx  # why\nport: 80\n") == [(2, 1, 13)]


@pytest.mark.parametrize("mapping", ["kind: Pod\n...", "...\nkind: Pod", "{kind: Pod}"])
def test_dots_or_braces_make_it_the_whole_mapping(mapping):
    code = "kind: Pod\nspec: {image: a}\n---\nkind: Job\nspec: {image: a}\n"
    assert flagged(IMAGE, code, inside=mapping) == [2]


def test_semgrep_style_lines_of_dots_are_accepted():
    pattern = """
spec:
  ...
  containers:
    ...
    - name: $NAME
      ...
      securityContext:
        ...
        privileged: true
        ...
    ...
  ...
"""
    code = """spec:
  containers:
  - name: a
  - securityContext: {privileged: true}
    name: b
  - name: c
"""
    assert flagged(pattern, code, focus="$NAME") == [5]


def test_a_list_is_exact_unless_it_holds_dots():
    code = "- args: [a]\n- args: [a, b]\n"
    assert flagged("args: [a]", code) == [1]
    assert flagged("args: [..., b, ...]", code) == [2]
    assert flagged("args:\n  - a\n  - ...", code) == [1, 2]


def test_a_lone_item_matches_in_a_list_of_any_length():
    assert flagged("- uses: $ACTION", "steps:\n- run: a\n- name: b\n  uses: c\n") == [4]


def test_a_boolean_may_have_capitals():
    assert lines("a: true", "- a: True\n- a: 'True'\n- a: TRUE", "yaml") == [1, 3]


@pytest.mark.parametrize(
    ("language", "pattern", "remedy"),
    [
        ("yaml", "image: $X:latest", "`where`"),
        ("json", '"a": "^$X"', "`where`"),
        ("sql", "LIKE '%...'", "`where`"),
        ("markdown", "click here", "`text`"),
    ],
)
def test_a_pattern_that_could_match_nothing_is_refused(project, language, pattern, remedy):
    rule = lesson({"languages": [language], "match": pattern})
    done = project.write({"playbook/rule.md": rule, "a.yaml": "a: b"}).run("check")
    assert (done.returncode, remedy in done.stderr) == (2, True)


def test_scalars_keep_their_spelling():
    assert flagged("on: 3.10", "- on: 3.10\n- true: 3.1\n- 'on': '3.10'\n") == [1, 3]


def test_a_value_that_an_alias_brings_is_reported_where_it_is_used():
    code = """x: &name nginx
y: &base {image: redis}
pods:
  - image: *name
  - <<: *base
  - <<: *base
    image: own
  - <<: [{image: first}, *base]
"""
    found = places(IMAGE, code, inside="pods: ...", focus="$IMAGE")
    assert found == [(4, 12, 17), (5, 9, 14), (7, 12, 15), (8, 18, 23)]
    assert flagged("image: redis", code, inside="pods: ...") == [5]


def test_a_fix_never_replaces_an_alias_with_a_part_of_what_it_stands_for(project):
    rule = {"languages": ["yaml"], "match": "pull: Always", "fix": "pull: Never"}
    project.write({"playbook/r.md": lesson(rule), "a.yaml": "a: &a {pull: Always, n: 1}\nb: *a\n"})
    project.run("check", "--fix", "--unsafe-fixes")
    assert project.read("a.yaml") == "a: &a {pull: Never, n: 1}\nb: *a\n"


@pytest.mark.parametrize(
    "value",
    [
        "{{ .Values.image }}",
        '"{{ .Values.repo }}:{{ .Values.tag | default "x" }}"',
        "{{ if .a }}one{{ else }}two{{ end }}",
        '{{ trimAll "\\"" .image }}',
        "${IMAGE}",
        "web:${TAG:-latest}",
        "$IMAGE",
        "$(IMAGE)",
        "${{ matrix.image }}",
        "<%= image %>",
        "\n    {{- toYaml .Values.image | nindent 4 }}",
    ],
)
def test_no_condition_holds_of_a_templated_value(value):
    code = f"- image: plain\n- image: {value}\n"
    assert flagged(IMAGE, code) == [1, 2]
    assert flagged(IMAGE, code, where={"$IMAGE": "."}) == [1]
    assert flagged(IMAGE, code, where={"$IMAGE": {"not-regex": "@"}}) == [1]


def test_a_script_with_a_placeholder_is_still_text():
    code = "- run: echo ${{ github.event.issue.title }}\n- run: |\n    cd ${HOME}\n    make\n"
    assert flagged("run: $SCRIPT", code, where={"$SCRIPT": r"github\.event|make"}) == [1, 2]


def test_the_rest_of_a_template_is_checked():
    code = """{{- if .Values.enabled }}
{{- /* image: in a
comment */ -}}
labels: {{- include "labels" . | nindent 2 }}
  image: one
{% for each in all %}
config: |
{{ .Files.Get "a" | indent 2 }}
volume:
  {{- if .Values.size }}
  image: two
  {{- else }}
  {}
  {{- end }}
braces: ["{{", "}}"]
image: three
{{- end }}
"""
    assert flagged(IMAGE, code) == [5, 11, 16]


def test_keys_that_a_template_adds_are_a_merge_in_the_mapping_that_gets_them():
    code = """- name: a
  {{- include "more" . | nindent 2 }}
- name: b
{{- include "items" . | nindent 0 }}
"""
    assert flagged("{name: $NAME, <<: ...}", code) == [1]


@pytest.mark.parametrize("broken", ["note: a: b", "note: [a, b", "note: 'a", "\tnote: a", "@"])
def test_a_broken_entry_hides_no_other(broken):
    code = f"a:\n  image: one\nb:\n  c: 1\n  {broken}\nd:\n  image: two\n---\nimage: three\n"
    assert flagged(IMAGE, code) == [2, 7, 9]


@pytest.mark.parametrize("broken", ["image: a: b", "{image: [", "a: 'b\n  image: c"])
def test_a_rules_word_in_a_broken_entry_is_reported(broken):
    found = findings(IMAGE, f"{broken}\n---\nimage: three\n", "yaml")
    assert [finding.lesson for finding in found] == ["unparsed-code", "rule"]


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.encode("latin-1"),
        lambda text: text.replace("\n\n", "\n\t\n").rstrip().encode(),
    ],
)
def test_positions_do_not_depend_on_how_the_file_was_saved(saved):
    code = "%YAML 1.2\n---\n# café\nnote: déjà\x85vu\x7f\n\nx: {é: è, image: a}\n---\nimage: b\n"
    assert places(IMAGE, saved(code)) == [(6, 11, 19), (8, 1, 9)]


def test_values_beyond_ascii_are_compared_as_text():
    assert flagged("name: café", '- name: café\n- name: "caf\\u00e9"\n- name: cafe\n') == [
        1,
        2,
    ]


def test_comments_suppress_only_their_own_line_and_are_no_text():
    code = """# guardlint: ignore[rule] pinned by the operator
image: a
b:
  image: b # guardlint: ignore[rule] the same
c:
  note: "# guardlint: ignore[rule] in a string"
  image: c
"""
    assert flagged(IMAGE, code) == [7]
    assert flagged({"text": "TODO"}, "# TODO\na: b # TODO\nc: | # TODO\n  # TODO\nd: e#TODO") == [
        4,
        5,
    ]


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        (BOMB, "aliases expand"),
        ("- " * 254 + "a\n", "nested"),
        ("a: " + "[" * 300 + "]" * 300, "nested"),
    ],
    ids=["aliases", "lists", "brackets"],
)
def test_a_file_past_a_limit_is_one_problem_and_hides_no_other(project, code, cause):
    rule = lesson({"languages": ["yaml"], "match": IMAGE})
    project.write({"playbook/r.md": rule, "bad.yml": f"{code}\nimage: a", "good.yml": "image: a"})
    report = project.check()
    [problem] = report.problems
    assert (problem.path, cause in problem.message) == ("bad.yml", True)
    assert [finding.path for finding in report.findings] == ["good.yml"]


def test_endless_brackets_hide_nothing_in_silence():
    found = findings(IMAGE, "a: " + "[" * 20_000 + "image: a\nimage: b", "yaml")
    assert [finding.lesson for finding in found] == ["unparsed-code", "rule"]


def test_an_alias_to_itself_and_a_long_file_are_read():
    assert flagged(IMAGE, "a: &a [*a]\n" + "#\n" * 33_000 + "image: b\n") == [33_002]


def test_a_pattern_finds_what_a_loader_finds_in_any_style():
    chance = random.Random(3)

    def value(depth):
        if depth == 0 or chance.random() < 0.2:
            return chance.choice(["bad", "good", "a: b", "# c", "é\nè", ""])
        if chance.random() < 0.3:
            return [value(depth - 1) for _ in range(chance.randrange(3))]
        return {key: value(depth - 1) for key in chance.sample(["image", "a", "b c", "on"], 3)}

    def count(data):
        if isinstance(data, dict):
            return (data.get("image") == "bad") + count(list(data.values()))
        return sum(map(count, data)) if isinstance(data, list) else 0

    data = [value(4) for _ in range(60)]
    code = "".join(
        yaml.dump(
            each,
            explicit_start=True,
            allow_unicode=True,
            default_flow_style=chance.choice([True, False, None]),
            default_style=chance.choice([None, "'", '"', "|"]),
        )
        for each in data
    )
    assert len(flagged("image: bad", code)) == count(data) > 20


def test_damage_never_crashes_and_never_hides_a_mistake_in_silence(project):
    chance = random.Random(5)
    head = "a: &a\n  - b: {c: [1, 2]}\n    {{- if .d }}\n    e: |\n      f\n    {{- end }}\ng: *a\n"
    pieces = [*"[]{}:-'\"\t\n&*!%@?,\0é", "{{", "}}", "---", "<<: ", ": ", "\n  "]
    files = {}
    for number in range(300):
        text = head
        for _ in range(chance.randint(1, 4)):
            at = chance.randrange(len(text))
            text = text[:at] + chance.choice(pieces) + text[at + chance.randrange(2) :]
        files[f"{number}.yaml"] = f"{text}\nimage: bad\n"
    rule = lesson({"languages": ["yaml"], "match": "image: bad"})
    report = project.write({**files, "playbook/r.md": rule}).check()
    assert report.problems == ()
    assert [
        text for name, text in files.items() if name not in {f.path for f in report.findings}
    ] == []
