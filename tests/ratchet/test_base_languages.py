"""`--base` notices weakened tests in Rust, C#, Ruby and PHP."""

import pytest

from branched import based, edit, judged

# A file with two tests, the second test, and how the first is skipped.
SUITES = {
    "src/lib.rs": (
        "pub fn sum() {}\n#[cfg(test)]\nmod tests {\n#[test]\nfn adds() { assert_eq!(sum(), 1); }\n%s}\n",
        "#[test]\nfn wraps() { assert!(sum().fits()); }\n",
        ("fn adds", "#[ignore]\nfn adds"),
    ),
    "A.Tests/SumTests.cs": (
        "class SumTests {\n[Fact]\npublic void Adds() { Assert.Equal(1, Sum()); }\n%s}\n",
        "[Theory, InlineData(1)]\npublic async Task Wraps(int a) { Sum().Should().Wrap(); }\n",
        ("[Fact]", '[Fact(Skip = "later")]'),
    ),
    "spec/sum_spec.rb": (
        'describe Sum do\nit "adds" do\nexpect(sum).to eq 1\nend\n%send\n',
        "def test_wraps\nassert sum.fits?\nend\n",
        ('it "adds"', 'xit "adds"'),
    ),
    "tests/SumTest.php": (
        "<?php class SumTest {\nfunction testAdds() {\n$this->assertSame(1, sum());\n}\n%s}\n",
        "#[Test]\npublic function wraps() { self::assertTrue(sum()->fits()); }\n",
        ("$this->assertSame", "$this->markTestSkipped();\n$this->assertSame"),
    ),
}


def changed(project, change):
    based(project, {path: around % second for path, (around, second, _) in SUITES.items()})
    return judged(edit(project, {path: change(*suite) for path, suite in SUITES.items()}))


def test_a_deleted_test_is_named(project):
    found = changed(project, lambda around, second, skip: around % "")
    assert sorted(each.path for each in found if "wraps`" in each.message.lower()) == sorted(SUITES)


def test_a_new_skip_is_noticed(project):
    found = changed(project, lambda around, second, skip: (around % second).replace(*skip))
    assert {each.path for each in found} == set(SUITES)


@pytest.mark.parametrize("newline", ["\n\n", "\r\n"])
def test_another_layout_is_no_change(project, newline):
    assert (
        changed(project, lambda around, second, _: (around % second).replace("\n", newline)) == ()
    )
