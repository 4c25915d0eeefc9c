"""Compile the built-in lessons while the package is built, so that no first run has to."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

FOLDER = "guardlint/project/compiled-lessons"
NEEDED = ("markdown-it-py", "pathspec", "pyyaml", "regex", "sqlparse", "tree-sitter")
SCRIPT = """
import sys
from pathlib import Path
sys.path[:0] = [".", "rules"]
from guardlint.project.playbook import precompile
precompile(Path(sys.argv[1]), for_checkout=sys.argv[2] == "editable")
"""


class CompileLessons(BuildHookInterface):
    def dependencies(self):
        return [each for each in self.metadata.core.dependencies if each.lower().startswith(NEEDED)]

    def initialize(self, version, build_data):
        self.scratch = tempfile.TemporaryDirectory()
        folder = Path(self.root, FOLDER) if version == "editable" else Path(self.scratch.name)
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        done = subprocess.run([sys.executable, "-B", "-c", SCRIPT, folder, version], cwd=self.root)
        if done.returncode:
            # As in a build without isolation, before the grammars are installed.
            self.app.display_warning("The built-in lessons will be compiled at their first use.")
        elif version != "editable":
            build_data["force_include"][str(folder)] = FOLDER

    def finalize(self, version, build_data, artifact_path):
        self.scratch.cleanup()
