name: Nightly sweep

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

# One at a time, or a run would start from a store that lacks the other's findings.
concurrency: droidsweep-${{ github.ref }}

env:
  DROIDSWEEP_STORE: droidsweep-data
  APK: app/build/outputs/apk/debug/app-debug.apk # CHANGE: your build

jobs:
  sweep:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with: { distribution: temurin, java-version: 21 }
      - uses: actions/setup-python@v5
        with: { python-version: "3.12" }

      - name: Build the app
        run: ./gradlew assembleDebug # CHANGE: your build

      - name: Install droidsweep
        run: pip install ./tools/droidsweep # CHANGE: your checkout or wheel of droidsweep

      # A cache cannot be overwritten, so each run saves under a key of its own and restores the newest.
      - name: Restore the store and the Android jars
        uses: actions/cache/restore@v4
        with:
          path: |
            droidsweep-data
            ~/.cache/droidsweep
          key: droidsweep-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: droidsweep-

      - name: Sweep
        id: sweep
        run: droidsweep sweep "$APK" --budget 20m --channel "$GITHUB_REF_NAME"

      # A new finding fails the step above, and that is when the rest matters most.
      - name: Write the reports, and trim the store
        if: ${{ !cancelled() && steps.sweep.outcome != 'skipped' }}
        run: |
          droidsweep report --out droidsweep-report
          cat droidsweep-report/summary.md >> "$GITHUB_STEP_SUMMARY"
          droidsweep gc --keep 7

      - name: Save the store and the Android jars
        if: ${{ !cancelled() && steps.sweep.outcome != 'skipped' }}
        uses: actions/cache/save@v4
        with:
          path: |
            droidsweep-data
            ~/.cache/droidsweep
          key: droidsweep-${{ github.run_id }}-${{ github.run_attempt }}

      - name: Publish the reports
        if: ${{ !cancelled() && steps.sweep.outcome != 'skipped' }}
        uses: actions/upload-artifact@v4
        with:
          name: droidsweep-report
          path: droidsweep-report
