"""Shell rules apply in justfiles, and in the steps of Woodpecker, CircleCI and Azure."""

from tables import Row, table

JUST = """\
git := "git"
note := "git push no"
head := `git push yes`

# git push no
[doc("a: b")]
@release version="a:b" *rest: build && (tell "x")
    -git push yes {{ if version == "}}" { "a" } else { "b" } }}

    @{{git}} \\
      push yes
    echo git push no

script:
    #!/usr/bin/env bash
    cat <<END
    git push no
    END
    if true; then
      git push yes
    fi

other:
    #!/usr/bin/env python3
    git push no

[script("node")]
third:
    git push no
""".replace("{{git}} \\\n      push yes", "{{git}} push yes \\\n      --all")
WOODPECKER = """\
steps:
  - name: git push no
    image: a
    commands:
      - git push yes "$${A}"
      - |
        git push yes
"""
CIRCLE = """\
version: 2.1
commands:
  a:
    steps:
      - run: git push yes << parameters.a >>
jobs:
  b:
    steps:
      - checkout
      - run:
          name: git push no
          command: |
            echo <<parameters.a>>
            git push yes
      - when:
          steps:
            - run: git push yes
      - run: {shell: python, command: git push no}
"""
AZURE = """\
stages:
  - jobs:
      - steps:
          - script: git push yes $(Build.SourceBranch)
          - ${{ if eq(a, b) }}:
              - bash: git push yes ${{ parameters.a }}
          - task: Bash@3
            inputs: {targetType: inline, script: git push yes}
          - powershell: git push no
          - task: PythonScript@0
            inputs: {script: git push no}
"""
FILES = [
    ("justfile", JUST),
    ("a.just", JUST.replace("\n", "\r\n")),
    ("Justfile", 'set shell := ["pwsh", "-c"]\na:\n  git push no\n'),
    (".woodpecker/a.yml", WOODPECKER),
    (".woodpecker.yml", "steps:\n  a:\n    commands: git push yes\n"),
    (".circleci/config.yml", CIRCLE),
    ("ci/a.yml", AZURE),
]


@table(Row("git push ...", code, "bash", path, expected=code.splitlines()) for path, code in FILES)
def test_the_commands_are_found_and_nothing_else(row):
    assert row.lines == [n for n, line in enumerate(row.expected, 1) if "push yes" in line]
