"""`count-for-existence`, in SQL and in the code that reads the count."""

import pytest

from snippets import flagged_among

QUERY = '"SELECT COUNT(*) FROM t WHERE a = ?"'


def python(*body):
    return "def f(db):\n" + "".join(f"    {line}\n" for line in body).replace("<Q>", QUERY)


def script(body):
    return f"class A {{ async f(db) {{\n{body}\n}} }}".replace("<Q>", QUERY)


def go(body):
    return f"package a\nfunc (s *S) f() (bool, error) {{\nvar n int\n{body}\n}}".replace(
        "<Q>", QUERY
    )


def java(body):
    return f"class A {{ public boolean f() throws E {{\n{body}\n}} }}".replace("<Q>", QUERY)


CASES = {
    "sql": (
        [
            "SELECT 0 < COUNT(1) FROM t",
            "SELECT COUNT(*) >= 1 FROM t",
            "SELECT COUNT(*) FROM a WHERE (SELECT COUNT(*) FROM b) = 0",
            "SELECT SUM(a), (SELECT COUNT(*) > 0 FROM b) FROM c",
            "IF (SELECT COUNT(*) FROM t) <> 0 THEN RETURN; END IF",
            "SELECT a FROM t GROUP BY a HAVING COUNT(*) > 0",
            "SELECT COUNT(*) INTO n FROM t; IF n > 0 THEN RETURN; END IF",
        ],
        [
            "SELECT COUNT(*) > 1 FROM t",
            "SELECT COUNT(*) = 1 FROM t",
            "SELECT COUNT(a) > 0 FROM t",
            "SELECT a, COUNT(*) FROM t GROUP BY a HAVING COUNT(*) > 0",
            "SELECT COUNT(*) > 0, MAX(a) FROM t",
            "SELECT COUNT(*) FROM t WHERE a > 0",
            "SELECT COUNT(*) INTO n FROM t; IF n > 0 THEN RETURN n; END IF",
        ],
    ),
    "py": (
        [
            python("return bool(db.execute(text(<Q>)).scalar())"),
            python("q = <Q>", "db.execute(q)", "(n,) = db.fetchone()", "if n == 0:", "    stop()"),
            python("if (n := db.scalar(<Q>)) > 0:", "    stop()"),
            python("n = await db.fetchval(<Q>, 1)", "if not n:", "    stop()"),
            python("row = db.execute(<Q>).fetchone()", "return row is not None and row[0] > 0"),
            f"ANY = {QUERY}\n" + python("return db.execute(ANY).fetchone()[0] != 0"),
        ],
        [
            python("n = db.scalar(<Q>)", "if n > 0:", "    log(f'{n} left')"),
            python("n = db.scalar(<Q>)", "if n > 0:", "    return n"),
            python("n = db.scalar(<Q>)", "return n if n else None"),
            python("n = db.scalar(<Q>)", "if n:", "    n += 1", "    show(n)"),
            python("db.n = db.scalar(<Q>)", "return db.n > 0"),
            python("return db.scalar(<Q>) > 10"),
            python("return db.scalar(<Q> + ' GROUP BY b') > 0"),
            python(
                "db.execute(<Q>)",
                "n = db.fetchone()[0]",
                "db.execute(b)",
                "m = db.fetchone()[0]",
                "return m > 0, n",
            ),
        ],
    ),
    "ts": (
        [
            script("return db.query(<Q>).then((r) => r.rows[0].n > 0)"),
            script("const [r] = await sql<{ n: N }[]>`select count(*) n from t`\nreturn r.n > 0"),
            script("const [{ n }] = await sql`select count(*) as n from t`\nreturn Number(n) > 0"),
            script(
                "const { rows } = await db.query(<Q>)\nreturn parseInt(rows[0].count, 10) === 0"
            ),
            script("const row = db.prepare(<Q>).get(1) as Row\nif ((row?.n ?? 0) > 0) stop()"),
            script("return (await db.query<Row>(<Q>, [1])).rows[0].count !== '0'"),
        ],
        [
            script("const { n } = await db.get(<Q>)\nreturn { any: n > 0, n }"),
            script("const row = await db.get(<Q>)\nif (!row) stop()\nshow(row.n)"),
            script("const { n } = await db.get(<Q>)\nreturn n > 0 ? n : null"),
        ],
    ),
    "go": (
        [
            go("err := s.db.Get(&n, <Q>)\nreturn n != 0, err"),
            go("row := s.db.QueryRow(<Q>, 1)\n_ = row.Scan(&n)\nif n == 0 { stop() }"),
            go("s.db.QueryRow(<Q>).Scan(&n)\nreturn n >= 1, nil"),
        ],
        [go("s.db.QueryRow(<Q>).Scan(&n)\nif n > 0 { log.Print(n) }")],
    ),
    "java": (
        [
            java(
                "Integer n = jdbc.queryForObject(<Q>, Integer.class);\nreturn n != null && n > 0;"
            ),
            java(
                "try (var s = c.prepareStatement(<Q>)) {\ns.setInt(1, 2);\n"
                "var r = s.executeQuery();\nr.next();\nreturn r.getInt(1) > 0;\n}"
            ),
        ],
        [java("int n = jdbc.queryForObject(<Q>, Integer.class);\nreturn n > 0 && n < 9;")],
    ),
    "kt": (
        [f"fun f(): Boolean {{\n    val n = jdbc.one({QUERY}) ?: 0\n    return n > 0\n}}"],
        [f"fun f() = jdbc.one({QUERY})"],
    ),
}


@pytest.mark.parametrize("suffix", CASES)
def test_a_count_is_flagged_where_only_zero_is_asked_about(suffix):
    bad, good = CASES[suffix]
    assert flagged_among([*bad, *good], suffix, select="count-for-existence") == bad
