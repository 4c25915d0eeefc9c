"""A mistake and its fix as commits, for the tests of `guardlint add-lesson`."""

SETTINGS = {"guardlint.toml": "builtin = false\n"}


def fixed(project, path, before, after, beside=None, message="Fix the incident"):
    """Commit some code and then its fix. Return the fix's id."""
    project.write({**SETTINGS, **(beside or {}), path: before}).commit("Start")
    return project.write({path: after}).commit(message)


def learn(project, *arguments):
    return project.json("add-lesson", "--yes", "--id", "learnt", *arguments)


def best(project, *arguments):
    rule = learn(project, *arguments)["candidates"][0]["rule"]
    return {key: value for key, value in rule.items() if key != "languages"}


def flagged(project):
    return [f"{f.path}:{f.line}" for f in project.check(select=["learnt"]).findings]
