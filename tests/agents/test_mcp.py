import asyncio
import os

from mcp import Client, StdioServerParameters

from gated import BAD, INSTRUCTION, start
from harness import GUARDLINT


def test_the_sdks_client_calls_every_tool(project):
    files = {"app.py": BAD, "-odd.py": "x = json.loads(y)\n", "many.py": BAD * 500}
    start(project, files={**files, "json.py": "raise SystemExit\n"})
    project.write({os.fsdecode(b"old/caf\xe9.py"): BAD})
    server = StdioServerParameters(
        command=GUARDLINT, args=["mcp"], cwd=project.root, env=dict(os.environ)
    )

    async def converse():
        async with Client(server) as client:

            async def call(tool, **arguments):
                result = await client.call_tool(tool, arguments)
                assert not result.is_error, result.content
                return result.structured_content

            names = {tool.name for tool in (await client.list_tools()).tools}
            assert names == {"check", "lessons", "explain", "search", "add_lesson"}
            checked = await call("check", paths=["app.py"])
            assert checked == {"passed": False, **project.json("check", "app.py")}
            capped = await call("check", paths=["many.py"])
            assert capped["left_out"].startswith(f"{500 - len(capped['findings'])} more findings")
            [odd] = (await call("check", paths=["old"]))["findings"]
            assert odd["path"] == "old/caf\\udce9.py"
            listed = await call("lessons", path="new.py")
            assert [each["id"] for each in listed["lessons"]] == ["no-risky"]
            assert (await call("explain", id="no-risky"))["instruction"] == INSTRUCTION
            found = await call("search", pattern="json.loads($X)", paths=["-odd.py"])
            assert [each["path"] for each in found["findings"]] == ["-odd.py"]

            examples = {"bad": ["json.loads(text)"], "good": ["parse(text)"], "language": "python"}
            await call("add_lesson", **examples, id="raw-json", dry_run=True)
            assert not (project.root / "playbook/raw-json.md").exists()
            await call("add_lesson", **examples, id="raw-json", instruction="Use `parse`.")
            [finding] = (await call("check", select=["raw-json"]))["findings"]
            assert (finding["path"], finding["instruction"]) == ("-odd.py", "Use `parse`.")

            proof = await call("add_lesson", **examples, rule="match: json.loads($_)", dry_run=True)
            assert [each["path"] for each in proof["candidates"][0]["hits"]] == ["-odd.py"]

            wrong = await client.call_tool("explain", {"id": "no-risk"})
            assert wrong.is_error
            assert "Did you mean `no-risky`?" in wrong.content[0].text

    asyncio.run(converse())
