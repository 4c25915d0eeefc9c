"""The page on languages says what the code has."""

import runpy

from harness import REPOSITORY


def test_the_table_of_languages_is_what_the_languages_give():
    script = runpy.run_path(str(REPOSITORY / "scripts/language_docs.py"))
    assert script["PAGE"].read_text() == script["page"]()
    assert "| `rust` | `.rs` | yes |" in script["page"]()
