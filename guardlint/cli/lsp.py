"""`guardlint lsp`."""

from __future__ import annotations

import argparse
import signal


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--stdio", action="store_true", help="speak on stdin and stdout, as always")


def run(arguments: argparse.Namespace) -> int:
    from guardlint.lsp.server import serve

    # An orderly exit would wait for the thread that reads stdin. Workers end with their sockets.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_DFL)
    return serve()
