name: guardlint
description: Check a repository against its lessons, annotate the findings and write SARIF.

inputs:
  working-directory:
    description: The project's folder.
    default: .
  base:
    description: Report only what is new since this ref. By default, a pull request's base branch.
    default: ""
  fail-on:
    description: The lowest severity that fails the job (error, warning or note).
    default: error
  upload-sarif:
    description: Upload the SARIF to code scanning, which needs the permission to write security-events.
    default: "false"
  category:
    description: The category of the upload. Each project in a repository needs its own.
    default: guardlint
  python-version:
    description: The Python that runs guardlint. The job's own Python stays as it is.
    default: "3.12"

outputs:
  exit-code:
    description: 0 passed, 1 a finding or a broken ratchet, 2 no verdict.
    value: ${{ steps.check.outputs.exit-code }}
  sarif-file:
    description: The path of the SARIF log; empty if the check could not start.
    value: ${{ steps.check.outputs.sarif-file }}

# No expression is pasted into a script: each value reaches the shell through the environment.
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: ${{ inputs.python-version }}
        update-environment: false

    - id: install
      name: Install guardlint from the action's own checkout
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: bash "$GITHUB_ACTION_PATH/install.sh"

    - id: check
      name: Check
      shell: bash
      env:
        GUARDLINT: ${{ steps.install.outputs.guardlint }}
        FOLDER: ${{ inputs.working-directory }}
        BASE: ${{ inputs.base }}
        BASE_BRANCH: ${{ github.base_ref }}
        BEFORE: ${{ github.event.before }}
        FAIL_ON: ${{ inputs.fail-on }}
        APPROVED: ${{ contains(github.event.pull_request.labels.*.name, 'guardlint-approved') }}
      run: bash "$GITHUB_ACTION_PATH/check.sh"

    - name: Upload to code scanning
      if: inputs.upload-sarif == 'true' && steps.check.outputs.sarif-file != ''
      # A fork, or a repository without code scanning, refuses the upload. The verdict stands.
      continue-on-error: true
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ steps.check.outputs.sarif-file }}
        category: ${{ inputs.category }}

    - id: verdict
      name: Give the verdict
      shell: bash
      env:
        EXIT_CODE: ${{ steps.check.outputs.exit-code }}
      run: exit "${EXIT_CODE:-2}"
