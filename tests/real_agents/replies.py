"""The events with which the scripted model gives its `n`th step, in each agent's wire format."""

import json


def claude_reply(step, n, folder):
    match step:
        case ("write", name, text):
            call = "Write", {"file_path": str(folder / name), "content": text}
        case ("shell", command):
            call = "Bash", {"command": command}
        case ("background", command):
            call = "Bash", {"command": command, "run_in_background": True}
        case ("monitor", command):
            call = "Monitor", {"command": command, "description": "x", "timeout_ms": 5000}
        case ("agent",):
            call = "Agent", {"description": "x", "prompt": "Do it.", "run_in_background": False}
        case _:
            call = None
    return _messages(call, n)


def copilot_reply(step, n, folder):
    match step:
        case ("write", name, text):
            call = "create", {"path": str(folder / name), "file_text": text}
        case ("shell", command):
            call = "bash", {"command": command, "description": "x"}
        case _:
            call = None
    return _messages(call, n)


def _messages(call, n):
    if call:
        block = {"type": "tool_use", "id": f"toolu_{n}", "name": call[0], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call[1])}
    else:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": f"Done {n}."}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{n}", "type": "message", "role": "assistant", "model": "stand-in"}
    end = {"stop_reason": "tool_use" if call else "end_turn"}
    return [
        {"type": "message_start", "message": {**message, "content": [], "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": end, "usage": usage},
        {"type": "message_stop"},
    ]


def gemini_reply(step, n, folder):
    match step:
        case ("write", name, text):
            call = {"name": "write_file", "args": {"file_path": name, "content": text}}
        case ("shell", command):
            call = {"name": "run_shell_command", "args": {"command": command}}
        case _:
            call = None
    part = {"functionCall": call, "thoughtSignature": "eA=="} if call else {"text": f"Done {n}."}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    return [{"candidates": [candidate], "usageMetadata": {"totalTokenCount": 2}}]


def codex_reply(step, n, folder, code_mode=True):
    def patch(name, text):
        rows = "".join(f"+{row}\n" for row in text.splitlines())
        return f"*** Begin Patch\n*** Add File: {name}\n{rows}*** End Patch\n"

    match step:
        case ("write", name, text):
            call = "apply_patch", patch(name, text)
        case ("shell", command):
            call = "exec_command", {"cmd": command}
        case ("shellpatch", name, text):
            call = "exec_command", {"cmd": f"apply_patch <<'EOF'\n{patch(name, text)}EOF"}
        case _:
            call = None
    if call and code_mode:  # the model writes JavaScript that calls the tools
        call = "exec", f"text(await tools.{call[0]}({json.dumps(call[1])}));"
    if not call:
        content = [{"type": "output_text", "text": f"Done {n}."}]
        item = {"type": "message", "id": f"msg_{n}", "role": "assistant", "content": content}
    elif isinstance(call[1], str):
        item = {"type": "custom_tool_call", "call_id": f"c{n}", "name": call[0], "input": call[1]}
    else:
        item = {"type": "function_call", "call_id": f"c{n}", "name": call[0]}
        item["arguments"] = json.dumps(call[1])
    return [
        {"type": "response.created", "response": {"id": f"r{n}"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": f"r{n}"}},
    ]
