name: droidsweep
description: Finds bugs in an Android APK, and fails for those that the base branch does not have
branding: { icon: search, color: green }

inputs:
  apk:
    description: The path of the APK, from the repository's root
    required: true
  baseline-build:
    description: The shell command that builds that APK. It runs in a checkout of the base, if the store lacks its sweep
    default: ""
  budget:
    description: All device work, as time (20m) or events (2000ev)
    default: 20m
  baseline-budget:
    description: The same for the sweep of a baseline
    default: 2m
  config:
    description: A TOML file of settings
    default: ""
  store:
    description: s3://BUCKET/PREFIX, or a folder that outlasts the job. By default the store is kept in GitHub's cache
    default: ""
  channel:
    description: The name of this branch's history
    default: ${{ github.head_ref && format('pr-{0}', github.event.number) || github.ref_name }}
  base:
    description: The branch whose bugs count as known
    default: ${{ github.base_ref || github.event.repository.default_branch || github.ref_name }}
  name:
    description: Starts the names of the cache and the artifact. Give each app its own, and none that starts another
    default: droidsweep

outputs:
  status:
    description: "The sweep's exit status: 0 clean, 1 a new finding, 2 bad input, 3 incomplete"
    value: ${{ steps.sweep.outputs.status }}
  report:
    description: The folder with index.html, junit.xml and summary.md
    value: ${{ steps.sweep.outputs.report }}

runs:
  using: composite
  steps:
    # A cache cannot be overwritten, so each run saves under a key of its own and restores the newest.
    - name: Restore the store and the Android jars
      uses: actions/cache/restore@v4
      with:
        path: |
          droidsweep-data
          ~/.cache/droidsweep
        key: ${{ inputs.name }}-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: ${{ inputs.name }}-

    - name: Install droidsweep
      shell: bash
      run: |
        if [ ! -x "$RUNNER_TEMP/droidsweep/bin/droidsweep" ]; then
          python3 -m venv "$RUNNER_TEMP/droidsweep"
          "$RUNNER_TEMP/droidsweep/bin/pip" install -qc "$GITHUB_ACTION_PATH/requirements.lock" "$GITHUB_ACTION_PATH"
        fi

    - name: Sweep
      id: sweep
      shell: bash
      env:
        INPUT_APK: ${{ inputs.apk }}
        INPUT_BASELINE_BUILD: ${{ inputs.baseline-build }}
        INPUT_BUDGET: ${{ inputs.budget }}
        INPUT_BASELINE_BUDGET: ${{ inputs.baseline-budget }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_STORE: ${{ inputs.store }}
        INPUT_CHANNEL: ${{ inputs.channel }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_NAME: ${{ inputs.name }}
      run: bash "$GITHUB_ACTION_PATH/action/sweep.sh"

    # A new finding fails the step above, and that is when the rest matters most.
    - name: Save the store and the Android jars
      if: ${{ !cancelled() && steps.sweep.outputs.status != '' }}
      uses: actions/cache/save@v4
      with:
        path: |
          droidsweep-data
          ~/.cache/droidsweep
        key: ${{ inputs.name }}-${{ github.run_id }}-${{ github.run_attempt }}

    - name: Publish the reports
      if: ${{ !cancelled() && steps.sweep.outputs.report != '' }}
      uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.name }}-report-${{ github.run_attempt }}
        path: ${{ steps.sweep.outputs.report }}
