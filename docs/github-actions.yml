name: Sweep

on:
  pull_request:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

# One at a time, or a run would start from a store that lacks the other's findings.
concurrency: droidsweep-${{ github.ref }}

env:
  DROIDSWEEP_STORE: droidsweep-data
  BUILD: ./gradlew assembleDebug # CHANGE: your build
  CHANNEL: ${{ github.head_ref && format('pr-{0}', github.event.number) || github.ref_name }}
  BASE: ${{ github.base_ref || github.event.repository.default_branch || github.ref_name }}
  APK: app/build/outputs/apk/debug/app-debug.apk # CHANGE: your build

jobs:
  sweep:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with: { fetch-depth: 0 }
      - uses: actions/setup-java@v4
        with: { distribution: temurin, java-version: 21 }
      - uses: actions/setup-python@v5
        with: { python-version: "3.12" }

      - name: Build the app
        run: $BUILD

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

      # With no baseline, every old bug would be new. A brief sweep gives the store a build to replay on: the base's
      # head for a branch, and yesterday's commit for the base itself.
      - name: Make a baseline if the store has none
        run: |
          if [ "$CHANNEL" = "$BASE" ]; then
            commit=$(git rev-list -1 --first-parent --before="24 hours ago" HEAD~1 2> /dev/null) || exit 0
            wanted="commit IS DISTINCT FROM '$GITHUB_SHA'"
          else
            commit=$(git rev-parse "origin/$BASE")
            wanted="commit = '$commit'"
          fi
          [ -n "$commit" ] || exit 0
          query="SELECT channel FROM sweeps WHERE status = 'complete' AND $wanted"
          channels=$(droidsweep sql "$query" --format csv 2> /dev/null | tr -d '\r' | tail -n +2) || true
          if grep -qxF -- "$BASE" <<< "$channels"; then exit 0; fi
          git worktree add --detach "$RUNNER_TEMP/baseline" "$commit"
          (cd "$RUNNER_TEMP/baseline" && $BUILD)
          droidsweep sweep "$RUNNER_TEMP/baseline/$APK" --budget 2m --channel "$BASE" --base "$BASE" \
            --commit "$commit" --fail-on none || [ $? = 3 ]

      - name: Sweep
        id: sweep
        run: >
          droidsweep sweep "$APK" --budget 20m --channel "$CHANNEL" --base "$BASE" --commit "$GITHUB_SHA"
          --ci-url "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/actions/runs/$GITHUB_RUN_ID"

      # A new finding fails the step above, and that is when the rest matters most.
      - name: Write the reports, and trim the store
        if: ${{ !cancelled() && steps.sweep.outcome != 'skipped' }}
        run: |
          droidsweep report --channel "$CHANNEL" --out droidsweep-report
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
          name: droidsweep-report-${{ github.run_attempt }}
          path: droidsweep-report
