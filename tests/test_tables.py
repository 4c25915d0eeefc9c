"""A row of a table is judged as if it were alone."""

import pytest

from guardlint import GuardlintError
from tables import Row, table


def test_a_rule_sees_only_its_own_row():
    rows = [Row("f()", "g()\nf()"), Row("g()", "g()\nf()"), Row("f()", "f(")]
    table(rows)
    assert [rows[0].lines, rows[1].lines] == [[2], [1]]
    assert [each.lesson for each in rows[2].findings] == ["unparsed-code"]


def test_a_rule_that_does_not_compile_fails_only_its_own_row():
    sound, broken = rows = [Row("f()", "f()"), Row("f((", "f()")]
    table(rows)
    assert sound.lines == [1]
    with pytest.raises(GuardlintError):
        assert broken.lines == []


def test_a_file_that_is_not_checked_fails_only_its_own_row():
    sound, unread = rows = [Row("f()", "f()"), Row("f()", "f()".encode("utf-16"))]
    table(rows)
    assert sound.lines == [1]
    with pytest.raises(AssertionError, match="UTF-16"):
        assert unread.lines == []
