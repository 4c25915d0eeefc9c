"""`guardlint test`."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from pathlib import Path

from guardlint.cli.terminal import add_format, painter, print_json
from guardlint.lessons.examples import ExampleFault
from guardlint.output.plain import counted, lines, one_line
from guardlint.project.project import open_project
from guardlint.scan.idle_scopes import IdleScope, idle_scopes
from guardlint.scan.proofs import Proof, prove


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("ids", nargs="*", metavar="ID", help="the lessons to prove; default: all")
    add_format(parser)


def run(arguments: argparse.Namespace) -> int:
    project = open_project(Path.cwd())
    chosen = {lesson.id: lesson for lesson in map(project.lesson, arguments.ids)}
    every = [lesson for lesson in project.lessons if lesson.origin != "core"]
    proofs = prove(project, list(chosen.values()) or every, respell=True)
    idle = idle_scopes(project, [proof.lesson for proof in proofs])
    proofs = [_warned(proof, idle) for proof in proofs]
    failed = [proof for proof in proofs if proof.failures]
    if arguments.format == "json":
        print_json(
            lessons=[
                {
                    "id": proof.lesson.id,
                    "path": proof.lesson.path,
                    "passed": not proof.failures,
                    "examples": len(proof.lesson.examples),
                    "failures": [failure._asdict() for failure in proof.failures],
                    "warnings": [warning._asdict() for warning in proof.warnings],
                }
                for proof in proofs
            ]
        )
        return int(bool(failed))
    paint = painter()
    for lesson, failures, warnings in proofs:
        for label, style, each in (
            ("failed", "bold red", failures),
            ("warning", "yellow", warnings),
        ):
            for line, message in each:
                place = f"{one_line(lesson.path)}:{line}"
                print(f"{place}: {paint(label, style)} {lesson.id}: {lines(message, '    ')}")
    examples = counted(sum(len(proof.lesson.examples) for proof in proofs), "example")
    verdict = f"{len(failed)} failed" if failed else "all pass"
    if warned := sum(len(proof.warnings) for proof in proofs):
        verdict += f", {counted(warned, 'warning')}"
    print(f"{counted(len(proofs), 'lesson')}, {examples}: {verdict}.")
    return int(bool(failed))


def _warned(proof: Proof, idle: Sequence[IdleScope]) -> Proof:
    warnings = list(proof.warnings)
    for lesson, path, line, message in idle:
        if lesson == proof.lesson.id and path == proof.lesson.path:
            warnings.append(ExampleFault(line, message))
        elif lesson == proof.lesson.id:
            warnings.append(ExampleFault(1, f"in {path}:{line}, {message}"))
    return proof._replace(warnings=warnings)
