"""Compare what an imported rule flags with the lines that end in `!`."""


def agrees(project, source, text, files):
    """Import, and compare the flagged lines with the marked ones. The gate's tests must pass too."""
    project.write({"guardlint.toml": "builtin = false\n", source: text})
    done = project.run("import", source)
    assert done.returncode == 0, done.stdout + done.stderr
    assert project.run("test").returncode == 0, done.stdout
    project.write({name: code.replace(" !\n", "\n") for name, code in files.items()})
    marked = {
        (name, number)
        for name, code in files.items()
        for number, line in enumerate(code.split("\n"), 1)
        if line.endswith(" !")
    }
    assert {(each.path, each.line) for each in project.check().findings} == marked
    return True
