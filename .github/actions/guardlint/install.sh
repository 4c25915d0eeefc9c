#!/usr/bin/env bash
# Install the checkout that holds this action into an environment of its own.
set -euo pipefail

home=$(mktemp -d "$RUNNER_TEMP/guardlint.XXXXXX")
# -P keeps the checked repository's files off the import path.
"$PYTHON" -P -m venv "$home"
"$home/bin/pip" install --quiet --disable-pip-version-check "$(cd "$GITHUB_ACTION_PATH/../../.." && pwd)"
echo "guardlint=$home/bin/guardlint" >>"$GITHUB_OUTPUT"
