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


def from_fix(project, before, after, message="Fix the incident"):
    """Learn from a commit, and return the first candidate with the lesson's text."""
    project.write({**SETTINGS, **before}).commit()
    project.write(after).commit(message)
    answer = learn(project, "--from-commit", "HEAD")
    return answer["candidates"][0], answer["lesson"]["text"]


def modules(*codes):
    return {f"m{n}.py": f"import abc, requests, time\n{code}\n" for n, code in enumerate(codes)}


def thrice(old, new, other):
    """Return three modules before the same edit and after it, and a fourth that stays."""
    before, after = ([code.replace("VALUE", x) for x in "abc"] for code in (old, new))
    return modules(*before, other), modules(*after)
