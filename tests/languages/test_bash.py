"""Shell patterns understand commands."""

import random

import pytest

from harness import findings, lesson, lines
from snippets import flagged_among

FORCE = "git push ... --force ..."


def matching(pattern, snippets):
    return flagged_among(snippets, "sh", rule={"languages": ["bash"], "match": pattern})


@pytest.mark.parametrize(
    ("pattern", "spellings"),
    [
        (
            FORCE,
            [
                "git push --force",
                "git push origin main -f",
                "git push -uf origin main",
                "git -C repo -c a=b push origin --force",
                "/usr/bin/git push '--force'",
                '"$BIN/git" "push" --for"ce"',
                "\\git push --force",
                "git push > log --force",
                "git push origin \\\n  --force",
                "git push --for\\\nce",
                "A=1 git push --force",
                "sudo -u ci env -i A=1 nohup timeout -s KILL 5 git push --force",
                "time command git push --force",
                "echo a | xargs -n 1 -I {} git push {} --force",
                "bash -euc 'cd a && git push --force'",
                'sh -c "git push \\"$remote\\" --force"',
                "ssh -p 22 host 'git push --force'",
                'eval "git push --force"',
                "trap 'git push --force' EXIT",
                'out="$(git push --force)"',
                "out=`git push --force`",
                "if ! git push --force; then exit 1; fi",
                "case $a in b) git push --force ;; esac",
                "ship() { git push --force & }",
                "cat <<EOF && git push --force\ntext\nEOF",
                "cat <<EOF; git push --force\ntext\nEOF",
                "cat <<EOF\n$(git push --force)\nEOF",
                "git push ${{ inputs.remote }} --force",
                "echo $((10#$x)) {\U000e0067}; git push --force",
                "a | b | c\ngit push --force\nd && e",
                "time { git push --force; }",
                "for a do [ $a = ~ ] || git push --force; done",
                "${GIT:-git} push --force",
            ],
        ),
        ("rm -rf ...", ["rm -rf a b", "rm -fr a", "rm -R -v -f a", "rm a --force --recursive"]),
        (
            "kubectl apply -f $FILE",
            ["kubectl -n a apply -f b", "kubectl apply --filename=b", "kubectl apply -fb"],
        ),
        ("kubectl apply -f ...", ["kubectl apply -f a b", "kubectl apply -f - <<EOF\na\nEOF"]),
        (
            "curl ... | sh",
            ["curl -fsSL a | sh", "a && curl b | sudo -E sh > c", "a | curl b | sh | tee c"],
        ),
        ("curl ... | ... | sh", ["curl a | sh", "curl a | tr b c | cat | sh"]),
        ("tool --env prod ...", ["tool --env=prod", "tool ship --env prod", "tool --env prod a"]),
        ("tool ship --force", ["tool --force ship", "tool --env a ship --force"]),
        ("tool --force ...", ["tool --force a b", "tool a --force"]),
        ("terraform apply -auto-approve", ["terraform -chdir=a apply --auto-approve"]),
        ("case $X in ... esac", ["case $1 in a) b;; c) d;; esac"]),
        ("case $X in ... *) ... ;; esac", ["case $1 in a) b;; *) d;; esac"]),
        ("${TOKEN}", ['echo "a $TOKEN"']),
        ("$(ls ...)", ["a=`ls b`"]),
        ("sudo rm ...", ["sudo -u a rm -r b"]),
        ("$JOB &", ["a b &", "(a; b) &", "a | b &"]),
        ("$COMMAND || true", ["a b || true", "a && b | c || true"]),
        ("$_ ... > /dev/null", ["a b >/dev/null", "a 1> /dev/null b", "a && b > /dev/null"]),
        ("rm ${HOME}", ["rm $HOME", 'rm "${HOME}"']),
        ('rm "$DIR"', ['rm "$DIR"', "rm a"]),
        ("rm $DIR/*", ['rm "$a"/*', "rm ${b}/*"]),
        ("go test ./...", ["go test -race ./..."]),
        ("export $NAME=$VALUE", ["export A=b"]),
        ("cd $DIR\n...\nrm ...", ["cd a\nb\nif c; then rm d; fi"]),
    ],
)
def test_a_pattern_matches_each_spelling_of_its_command(pattern, spellings):
    assert matching(pattern, spellings) == spellings


@pytest.mark.parametrize(
    ("pattern", "others"),
    [
        (
            FORCE,
            [
                "git push --force-with-lease",
                "git push -o --force",
                "git push -- --force",
                "git pull --force; git push",
                "git push $(ls --force)",
                "git stash push --force",
                "echo git push --force",
                "echo 'a; git push --force'",
                "# git push --force",
                "cat <<EOF\ngit push --force\nEOF",
                "cat <<'EOF'; a\n$(git push --force)\nEOF",
                "command -v git push --force",
                "sudo -f git push",
            ],
        ),
        ("git commit ... -n ...", ["git commit -uno", "git commit -mn", "git commit -m -n"]),
        ("rm -rf $PATH", ["rm -rf a b", "rm -r a", "rm -rf"]),
        ("curl ... | sh", ["curl a | shasum", "curl a; sh", "curl a || sh", "curl a | b && sh"]),
        ("tool --env prod ...", ["tool --env dev prod"]),
        ("go test -race ...", ["go test -trace a race"]),
        ("rm ${HOME}", ["rm '$HOME'", "rm $HOMES HOME"]),
        ("go test ./...", ["go test ./a"]),
    ],
)
def test_a_pattern_leaves_other_commands_alone(pattern, others):
    assert matching(pattern, others) == []


def test_a_variable_that_is_set_once_is_read_as_its_value():
    once = [
        'flags="-u --force"\ngit push $flags',
        'flags=(-u --force)\ngit push "${flags[@]}"',
        'SUDO=sudo GIT=/bin/git\n$SUDO "$GIT" push --force',
    ]
    twice = [f"flags=--force\n{again}\ngit push $flags" for again in ("flags=", "read flags")]
    assert matching(FORCE, once + twice) == once


def test_a_command_is_found_behind_a_function_or_a_variable_that_is_named_for_it():
    runs = [
        "retry git push -f",
        "with_backoff -n 3 -- sudo git push -f",
        'retry "$TIMES" 5s run git push -f',
        'quiet() { "$@" > /dev/null; }\nquiet git push -f',
        'step() { echo "$1"; shift; time "$@"; }\nstep publish git push -f',
        'function a { local c="$*"; eval "$c"; }\nb() { a "$@"; }\nb git push -f',
        "$GIT push -f",
        'GIT_BIN=$(find_it)\n$SUDO "${GIT_BIN}" push -f',
        "retry $GIT push -f",
    ]
    others = [
        "retry echo git push -f",
        "log git push -f",
        'run() { echo "$@"; }\nrun git push -f',
        "GIT=echo\n$GIT push -f",
        "$DOCKER push -f",
    ]
    assert matching(FORCE, runs + others) == runs


def test_conditions_see_a_flag_s_name_and_value():
    pattern, code = "docker run ... --memory $SIZE", "docker run -m=2G a\ndocker run -m 1G a\n"
    assert lines(pattern, code, "bash", where={"$SIZE": {"above": "1G"}}) == [1]
    code = "npm i --no-audit\nnpm i --silent\n"
    assert lines("npm ... --$FLAG", code, "bash", where={"$FLAG": "^no-"}) == [1]


def test_a_templated_value_meets_no_condition():
    code = "deploy ${{ inputs.env }}\ndeploy '${{ inputs.env }}'\ndeploy prod\n"
    assert lines("deploy $ENV", code, "bash", where={"$ENV": {"not-regex": "dev"}}) == [3]


def test_a_finding_spans_the_wrapped_command_once():
    [found] = findings(FORCE, 'é=1; sudo bash -c "git push \\"a\\" --force"\n', "bash")
    assert (found.line, found.column, found.end_column) == (1, 20, 42)


def test_a_script_is_known_by_its_shebang():
    assert lines(FORCE, "#!/usr/bin/env -S zsh -e\ngit push -f\n", "sh", "bin/ship") == [2]


def test_a_file_that_only_lies_beside_hooks_or_a_dockerfile_is_no_script(project):
    names = [".husky/pre-push", ".husky/notes.txt", "Dockerfile", "Dockerfile.dockerignore"]
    project.write(dict.fromkeys(names, "git push --no-verify\nRUN git push --no-verify\n"))
    found = [(each.path, each.line) for each in project.check().findings]
    assert found == [(".husky/pre-push", 1), ("Dockerfile", 2)]


def test_a_script_saved_with_a_bom_and_crlf_gives_the_same_findings():
    code = "cat <<EOF\ngit push -f\nEOF\nif a; then\n  git push \\\n    --force\nfi\ngit push -f"
    clean, saved = (
        findings(FORCE, c, "bash") for c in (code, "\ufeff" + code.replace("\n", "\r\n"))
    )
    places = [
        [(f.line, f.column, f.end_line, f.end_column) for f in each] for each in (clean, saved)
    ]
    assert places[0] == places[1] == [(5, 3, 6, 12), (8, 1, 8, 12)]


@pytest.mark.parametrize(
    "code",
    [
        "((a; @) | c)",
        "a | ((b\n@) 3>&- |\n c) 5<&0",
        "a=$((@; b) | c) d=$(((1 + 2) * 3))",
        "if ((a) || (@)); then ((b++)); fi",
        "a=`(@) 2>/dev/null` || { b; }",
        "a=` ( \\\n ( b | @ 1>&4 ; echo $? >&3 ) 4>&1 | c ) 3>&1 `",
        "a=`(b \\`@\\`) 2>/dev/null`",
        'a="`(b \\"c\\"; @) 2>/dev/null`" # `git push -f`',
        "cat <<'E'\n`it's\nE\n((a '`git push -f`'; @) | c)",
        "sh -c '((a; @) | c)'",
        "echo `a` `@`",
        "a=`b`\n`@`",
    ],
)
def test_a_command_is_found_in_nested_subshells_and_backticks(code):
    before, after = code.split("@")
    place = before.count("\n") + 1, len(before.rpartition("\n")[2]) + 1
    found = findings(FORCE, f"{before}git push -f{after}\n", "bash")
    assert [(each.lesson, each.line, each.column) for each in found] == [("rule", *place)]


def test_a_suppression_holds_below_nested_subshells_and_backticks():
    nested = "a=`(b) 2>/dev/null` c=`d` e=`f` g=`h`; ((a; b) | c)\n"
    code = f"{nested}# guardlint: ignore[rule] the branch is ours alone\ngit push -f\ngit push -f\n"
    assert lines(FORCE, code, "bash") == [4]


def test_a_command_in_code_that_does_not_parse_is_not_passed_in_silence():
    assert findings(FORCE, 'echo "open\ngit push --force\n', "bash")


def test_code_after_a_statement_that_does_not_parse_is_still_checked():
    code = "for a b (c d) {\n  e\n}\nalias a='git push --force'\nb() {\n  git push -f\n}\n"
    assert lines(FORCE, code, "zsh", "a.zsh") == [6]


def test_any_soup_of_shell_tokens_gets_a_verdict(project):
    tokens = "git push -f --a= -$b ' \" ` $( ) ( { } ; & | && < > <<E E \\ \n # if then fi for do "
    tokens += "done case in esac ;; a=1 ${ [[ ]] (( )) ! sudo bash -c function"
    chance = random.Random(1)
    soups = (chance.choices(tokens.split(" "), k=chance.randint(1, 25)) for _ in range(300))
    scripts = ["".join(word + chance.choice(["", " ", " "]) for word in soup) for soup in soups]
    files = {f"{index}.sh": f"git push -f\n{script}" for index, script in enumerate(scripts)}
    rule = lesson({"languages": ["bash"], "match": FORCE})
    report = project.write({**files, "playbook/rule.md": rule}).check(select=["rule"])
    assert report.problems == ()
    assert {finding.path for finding in report.findings} == set(files)
