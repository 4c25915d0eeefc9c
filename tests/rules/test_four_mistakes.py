"""With no settings, the mistakes that guardlint was built for are stopped at every step."""

import json

from gated import add_remote, push

MANIFEST = '{"dependencies": {"postgres": "3", "@sentry/node": "9"}}'
# Each lesson's file with the mistake, and then fixed or waived.
MISTAKES = {
    "postgres-js-rowcount": (
        "keys.ts",
        "export const revoked = (result) => result.rowCount > 0\n",
        "export const revoked = (result) => result.count > 0\n",
    ),
    "swallowed-error": (
        "tips.ts",
        "export const tips = () => db.tips().catch(() => [])\n",
        "export const tips = () => db.tips().catch(() => []) // the sidebar works without them\n",
    ),
    "variable-error-message": (
        "orders.ts",
        "export const missing = (id) => new Error(`no order ${id}`)\n",
        'export const missing = (id) => new Error("no order", { cause: { id } })\n',
    ),
    "sleep-in-test": (
        "mail.test.ts",
        "await sleep(50)\n",
        "await sleep(50) // guardlint: ignore[sleep-in-test] shows that no mail is sent\n",
    ),
}


def hook(project, event, **fields):
    payload = {"hook_event_name": event, "cwd": str(project.root), "session_id": "s", **fields}
    return json.loads(project.run("hook", "claude", stdin=json.dumps(payload)).stdout or "{}")


def after_edit(project, path, code):
    project.write({path: code})
    return hook(project, "PostToolUse", tool_name="Write", tool_input={"file_path": path})


def unnamed(text):
    return [lesson for lesson in MISTAKES if f"error {lesson}" not in text]


def test_each_is_stopped_until_it_is_fixed_or_waived(project):
    project.write({"package.json": MANIFEST}).commit()
    add_remote(project)
    project.run("init", "--git-hook")

    for lesson, (path, wrong, _) in MISTAKES.items():
        assert f"error {lesson}" in str(after_edit(project, path, wrong))
    project.commit()
    stop = hook(project, "Stop")
    assert (stop["decision"], unnamed(stop["reason"])) == ("block", [])
    refused = push(project)
    assert (refused.returncode, unnamed(refused.stdout)) == (1, [])
    checked = project.run("check", "--base", "origin/main")
    assert (checked.returncode, unnamed(checked.stdout)) == (1, [])

    for path, _, right in MISTAKES.values():
        assert after_edit(project, path, right) == {}
    project.commit()
    stop = hook(project, "Stop")
    assert "decision" not in stop
    assert "the sidebar works without them" in stop["systemMessage"]
    assert project.run("check", "--base", "origin/main").returncode == 0
    assert push(project).returncode == 0
