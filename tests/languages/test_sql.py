"""SQL patterns match in any statement, dialect and letter case."""

import random

import pytest

from harness import findings, lines
from snippets import flagged_among


def matching(pattern, snippets):
    return flagged_among(snippets, "sql", rule={"languages": ["sql"], "match": pattern})


@pytest.mark.parametrize(
    ("pattern", "wanted", "others"),
    [
        ("NOT IN (SELECT ...)", ["SELECT a NOT IN (SELECT b FROM c)"], ["SELECT a NOT IN (1, 2)"]),
        (
            "ON DELETE CASCADE",
            ["CREATE TABLE a (b int REFERENCES c (d) ON DELETE CASCADE)"],
            ["CREATE TABLE a (b int REFERENCES c (d) ON UPDATE CASCADE)"],
        ),
        (
            "COUNT(*) > 0",
            [
                "select count( * )\n>0 from t",
                "SELECT CASE WHEN (COUNT(*)::int /* a */ > 0) THEN 1 END FROM t",
                "SELECT 'it''s', E'a\\'b', '\\', COUNT(*) > 0 AS any FROM t",
                "CREATE FUNCTION f() RETURNS bool AS $$ SELECT count(*) > 0 FROM t $$ LANGUAGE sql",
            ],
            [
                "-- COUNT(*) > 0",
                "/* COUNT(*) > 0 */",
                "SELECT 'COUNT(*) > 0'",
                "SELECT a - COUNT(*) > 0",
                "SELECT COUNT(*) > 0.5",
                "SELECT COUNT(*) > 0 + a",
                "SELECT COUNT(*) > ?",
            ],
        ),
        (
            "SELECT * FROM $T",
            [
                "select * from a.b c left join d on e = f where g order by h",
                "WITH a AS (SELECT * FROM b) SELECT c FROM a",
                "INSERT INTO a (b) SELECT DISTINCT * FROM {{ ref('c') }}",
                "SELECT a FROM b UNION ALL SELECT * FROM c",
                "SELECT a FROM b WHERE EXISTS (SELECT * FROM (SELECT c FROM d) e)",
            ],
            ["SELECT a * b FROM c", "SELECT COUNT(*) FROM a", "SELECT *; SELECT a FROM b"],
        ),
        (
            "SELECT ..., secret, ... FROM users",
            ['SELECT a, "Secret" AS s FROM `users` u'],
            ["SELECT secret FROM users_old"],
        ),
        (
            "SELECT ... FROM $T ... LIMIT $N",
            ["SELECT a, b FROM c, d WHERE e LIMIT $1"],
            ["SELECT a FROM b"],
        ),
        ("$A = NULL", ["UPDATE t SET a = 1 WHERE b AND t.c = null"], ["SELECT a IS NULL"]),
        (
            "$A NOT IN (SELECT ...)",
            ["SELECT 1 WHERE a not  in (select b from c)"],
            ["SELECT a NOT IN (1, 2)"],
        ),
        (
            "ORDER BY RANDOM()",
            ["SELECT a FROM b ORDER BY random() DESC LIMIT 1"],
            ["SELECT random()"],
        ),
        ("DROP TABLE $T", ["drop table if exists a cascade", "DROP TABLE a, b"], ["DROP INDEX a"]),
        (
            "DROP COLUMN $C",
            ["ALTER TABLE a ADD b int, DROP COLUMN c"],
            ["ALTER TABLE a ADD COLUMN c int"],
        ),
        (
            "ALTER TABLE $T ADD COLUMN ... NOT NULL",
            ["ALTER TABLE a ADD COLUMN b char(2) NOT NULL DEFAULT ''"],
            ["ALTER TABLE a ADD COLUMN b int"],
        ),
        (
            "INSERT INTO users VALUES ...",
            ["INSERT INTO users(a) VALUES (%s), (:b)"],
            ["INSERT INTO a VALUES (users)"],
        ),
        (
            "WHERE <... id = $X ...>",
            ["SELECT a FROM b WHERE c AND (id = %(id)s OR d)"],
            ["SELECT id = 1 WHERE a"],
        ),
    ],
)
def test_a_pattern_matches_its_code_and_no_other(pattern, wanted, others):
    assert matching(pattern, wanted + others) == wanted


@pytest.mark.parametrize("clause", ["WHERE", "WHERE ...", "WHERE $CONDITION"])
def test_a_match_spans_its_whole_statement(clause):
    code = "DELETE FROM a;\nDELETE FROM b\nWHERE c = 1 AND d;\ndelete from e returning f\nSELECT 1 WHERE g"
    assert lines("DELETE FROM $T", code, "sql", not_has=clause) == [1, 4]


def test_a_modifier_can_be_asked_for():
    code = "CREATE UNIQUE INDEX a ON b (c);\nCREATE INDEX CONCURRENTLY a ON b (c);\n"
    assert lines("CREATE INDEX ...", code, "sql", not_has="CONCURRENTLY") == [1]


def test_a_placeholder_meets_no_condition():
    code = "SELECT a LIMIT 5000;\nSELECT a LIMIT $1;\nSELECT a LIMIT 5;\n"
    assert lines("LIMIT $N", code, "sql", where={"$N": {"not-at-most": 100}}) == [1]


def test_columns_count_characters_whatever_the_line_ends():
    [found] = findings("COUNT(*) > 0", "\ufeff-- é\r\nSELECT 'é', é, COUNT(*)\r\n> 0", "sql")
    assert (found.line, found.column, found.end_line, found.end_column) == (2, 16, 3, 4)


def test_a_comment_above_a_statement_suppresses_it():
    code = "-- guardlint: ignore[rule] a small table\nSELECT a,\n  COUNT(*) > 0\nFROM b;\n"
    assert lines("COUNT(*) > 0", code, "sql") == []


def test_any_soup_of_sql_tokens_gets_a_verdict():
    tokens = "select from where ( ) , ; ' case end not - between and . * :: left join on a 1 $$ "
    tokens += "distinct union drop if exists as = update"
    chance = random.Random(1)
    soups = (chance.choices(tokens.split(), k=chance.randint(1, 25)) for _ in range(300))
    scripts = ["SELECT COUNT(*) > 0;\n" + " ".join(soup) for soup in soups]
    assert matching("COUNT(*) > 0", scripts) == scripts
