"""A handler is found however it opens, also where it is the only one in its file."""

import pytest

from harness import builtin

PY = "def load(a):\n    try:\n        rows = requests.get(a)\n    %s\n    return rows\n"
SAVE = "def save(a):\n    try:\n        db.session.commit()\n    %s\n    return True\n"
LOOP = "for a in b:\n    try:\n        requests.get(a)\n    %s\n"
TS = "async function load(a) {\n  try { rows = await fetch(a) } %s\n}\n"
GO = "package a\nfunc f() (*T, error) {\nb, err := http.Get(a)\nif err != nil {\n%s\n}\nreturn b, nil\n}\n"


@pytest.mark.parametrize(
    "lesson, path, code",
    [
        ("swallowed-error", "a.py", PY % "except (\n  OSError,\n  Exception\n): return []"),
        ("swallowed-error", "a.py", PY % "except builtins.Exception: return []"),
        ("swallowed-error", "a.go", GO % "return nil, nil // TODO: return err"),
        ("skipped-on-error", "a.py", LOOP % "except (\n  OSError,\n  Exception,\n): continue"),
        ("skipped-on-error", "a.py", LOOP % "except Exception as e: del e; continue"),
        ("skipped-on-error", "a.py", LOOP % "except Exception: \\\n continue"),
        ("logged-then-empty", "a.py", PY % "except Exception as e: rows = []; logger.error(e)"),
        ("logged-then-empty", "a.py", PY % "except OSError as e: rows = []; logger.error(e)"),
        ("logged-then-empty", "a.ts", "f().catch(\n  (e) => { console.error(e); return [] },\n)"),
        ("logged-then-empty", "a.ts", "f().then(g, (e) => { console.error(e); return [] })"),
        ("guessed-on-error", "a.py", PY % "except Exception: rows=30"),
        ("guessed-on-error", "a.py", PY % "except Exception: self.limits['a'] = 30"),
        ("guessed-on-error", "a.py", PY % "except Exception: return None, 0"),
        ("guessed-on-error", "a.ts", TS % "catch { return(30) }"),
        ("guessed-on-error", "a.ts", TS % "catch (e) { void e; return 30 }"),
        ("guessed-on-error", "a.ts", "const n = await fetch(a).catch(() => DEFAULT_LIMIT)"),
        ("failed-write-as-false", "a.py", SAVE % "except (\n  Exception,\n): return False"),
        ("dropped-cause", "a.go", GO % 'return nil, fmt.Errorf(\n"no answer from %s", a)'),
        ("dropped-cause", "a.py", PY % 'except Exception: log.warning("load failed")  # e.g.'),
    ],
)
def test_an_oddly_opened_handler_is_not_skipped(lesson, path, code):
    assert [finding.lesson for finding in builtin(lesson, path, code)] == [lesson]
