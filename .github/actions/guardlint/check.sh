#!/usr/bin/env bash
# Run the check, and hand its exit code on: the upload comes before the job fails.
set -euo pipefail

cd -- "$FOLDER"
results=$(mktemp -d "$RUNNER_TEMP/guardlint.XXXXXX")
arguments=(--format github --also "sarif=$results/guardlint.sarif" "--fail-on=$FAIL_ON")

base=${BASE:-${BASE_BRANCH:+origin/$BASE_BRANCH}}
if [ -n "$base" ]; then
  arguments+=("--base=$base")
  if [ "$(git rev-parse --is-shallow-repository)" = true ]; then
    # actions/checkout fetches one commit by default. If this fails, guardlint names the remedy.
    git fetch --quiet --no-tags --unshallow origin "$(git rev-parse HEAD)" \
      "+refs/heads/${BASE_BRANCH:-*}:refs/remotes/origin/${BASE_BRANCH:-*}" || true
  fi
  if [ "$APPROVED" = true ]; then
    arguments+=(--allow-weakening)
  fi
elif [ -n "${BEFORE//0/}" ] && [ "$(git rev-parse --is-shallow-repository)" = true ]; then
  git fetch --quiet --no-tags --unshallow origin "$(git rev-parse HEAD)" || true
fi

# Only the annotations are commands. An error message may quote anything, and stays text.
token=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
status=0
echo "::stop-commands::$token"
{ "$GUARDLINT" check "${arguments[@]}" >"$results/annotations"; } 2>&1 || status=$?
# A push is also judged by what it brought in. It carries no approval, so a weakening is a note.
if [ -z "$base" ] && git merge-base "$BEFORE" HEAD >/dev/null 2>&1; then
  change=(--format github "--fail-on=$FAIL_ON" "--base=$BEFORE" --allow-weakening)
  { "$GUARDLINT" check "${change[@]}" >>"$results/annotations"; } 2>&1 || status=$?
fi
printf '\n::%s::\n' "$token"
cat "$results/annotations"

echo "exit-code=$status" >>"$GITHUB_OUTPUT"
if [ -f "$results/guardlint.sarif" ]; then
  echo "sarif-file=$results/guardlint.sarif" >>"$GITHUB_OUTPUT"
fi
