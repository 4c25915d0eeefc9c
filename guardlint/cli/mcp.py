"""`guardlint mcp`."""

from __future__ import annotations

import argparse
from importlib.util import find_spec

from guardlint.model import GuardlintError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It takes none."""


def run(arguments: argparse.Namespace) -> int:
    if find_spec("mcp") is None:
        raise GuardlintError(
            "the MCP server needs the `mcp` extra. Install guardlint again with it, or run "
            "`pip install 'mcp>=2.4,<3'` in guardlint's environment."
        )
    from guardlint.agents.mcp_server import serve

    serve()
    return 0
