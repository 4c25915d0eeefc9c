"""Each agent's settings, command and variables for a run against the scripted model at `url`."""

import json
from pathlib import Path

HOME = Path.home()
RUN = HOME.parent
REPO = RUN / "repo"
KEY = "made-up-dummy-key"


def put(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text if isinstance(text, str) else json.dumps(text))


def claude(url, modules):
    variables = {
        "ANTHROPIC_BASE_URL": url,
        "ANTHROPIC_API_KEY": KEY,
        "CLAUDE_CODE_TMPDIR": str(RUN / "tmp"),
    }
    off = ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "DISABLE_TELEMETRY", "DISABLE_AUTOUPDATER")
    off = dict.fromkeys((*off, "DISABLE_ERROR_REPORTING"), "1")
    allowed = {"allow": ["Bash", "Write", "Edit", "Monitor", "Agent"], "defaultMode": "default"}
    put(HOME / ".claude/settings.json", {"env": off, "permissions": allowed})
    program = modules / "@anthropic-ai/claude-code-linux-x64/claude"
    return [
        program,
        "-p",
        "Add a test.",
        "--output-format=stream-json",
        "--verbose",
    ], variables | off


def gemini(url, modules):
    settings = {
        "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
        "privacy": {"usageStatisticsEnabled": False},
        "telemetry": {"enabled": False},
        "tools": {"useRipgrep": False},
        "advanced": {"autoConfigureMemory": False},
        "security": {"auth": {"selectedType": "gemini-api-key"}},
    }
    put(HOME / ".gemini/settings.json", settings)
    put(HOME / ".gemini/trustedFolders.json", {str(REPO): "TRUST_FOLDER"})
    variables = {
        "GOOGLE_GEMINI_BASE_URL": url,
        "GEMINI_API_KEY": KEY,
        "METADATA_SERVER_DETECTION": "none",
    }
    program = modules / "@google/gemini-cli/bundle/gemini.js"
    words = ["-m", "gemini-2.5-pro", "--approval-mode=yolo", "-p", "Add a test."]
    return ["node", program, *words], variables


def codex(url, modules, model=""):
    off = "apps plugins remote_plugin daemon_auto_start daemon_updates in_app_updates tool_suggest"
    off += " api_key_model_discovery enable_request_compression system_proxy_fallback"
    features = "".join(f"{name} = false\n" for name in off.split())
    model = model and f'model = "{model}"'
    put(
        HOME / ".codex/config.toml",
        f"""{model}
model_provider = "standin"
check_for_update_on_startup = false
web_search = "disabled"
analytics.enabled = false
feedback.enabled = false
otel = {{exporter = "none", metrics_exporter = "none"}}
[model_providers.standin]
name = "standin"
base_url = "{url}/v1"
env_key = "STANDIN_KEY"
wire_api = "responses"
[projects."{REPO}"]
trust_level = "trusted"
[features]
{features}""",
    )
    program = modules / "@openai/codex-linux-x64/vendor/x86_64-unknown-linux-musl/bin/codex"
    # The documented switch for automation; a person trusts the hooks under /hooks instead.
    trust = "--dangerously-bypass-hook-trust"
    # Codex's own sandbox keeps .git read-only, so a commit would fail with or without guardlint.
    return [program, "exec", trust, "-s", "danger-full-access", "Add a test."], {"STANDIN_KEY": KEY}


def copilot(url, modules):
    put(HOME / ".copilot/config.json", {"trustedFolders": [str(REPO)]})
    variables = {
        "COPILOT_OFFLINE": "true",
        "COPILOT_AUTO_UPDATE": "false",
        "COPILOT_PROVIDER_BASE_URL": url,
        "COPILOT_PROVIDER_TYPE": "anthropic",
        "COPILOT_PROVIDER_API_KEY": KEY,
        "COPILOT_MODEL": "claude-sonnet-4.5",
    }
    program = modules / "@github/copilot-linux-x64/copilot"
    return [program, "-p", "Add a test.", "--allow-all-tools"], variables
