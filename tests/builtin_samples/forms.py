"""Turn lines of code into whole files."""


def each(path, text, around="%s"):
    """Make a sample of each line, in which `¶` is a line break."""
    return [(path, around % line.replace("¶", "\n") + "\n") for line in text.strip().split("\n")]


PYTHON_TEST = "import asyncio, random, time, unittest, pytest\ndef test_a():\n  %s"
GO = "package a\n%s"
GO_TEST = "package a\nfunc TestA(t *testing.T) {\n%s\n}"
JAVA = "class A { Object f() {\n%s\n} }"
KOTLIN = "fun f() {\n%s\n}"
