#!/usr/bin/env bash
# The action's main step: makes sure of a baseline, sweeps, and reports. Its exit status is the sweep's.
set -euo pipefail

export DROIDSWEEP_STORE=${INPUT_STORE:-droidsweep-data}
export DROIDSWEEP_MIRRORS=$RUNNER_TEMP # not in the folder that GitHub caches

refuse() {
  echo "::error title=droidsweep::$1"
  exit 2
}

droidsweep() {
  "$RUNNER_TEMP/droidsweep/bin/droidsweep" "$@"
}

# The runner reads commands from the log, and an app's text must not become one.
sweep() {
  local token status=0
  token=$(od -An -N16 -tx1 /dev/urandom | tr -d ' ')
  echo "::stop-commands::$token"
  droidsweep sweep "$@" ${INPUT_CONFIG:+--config "$INPUT_CONFIG"} 2>&1 || status=$?
  echo "::$token::"
  return $status
}

quoted() {
  local quote="'"
  echo "'${1//$quote/$quote$quote}'"
}

# Prints the one value that a query gives.
ask() {
  droidsweep sql "$1" --format csv | tail -n +2 | tr -d '"'
}

# Builds a commit and sweeps it briefly, so that the store has a build to replay each finding on.
sweep_baseline() {
  local commit=$1 channel=$2 checkout
  checkout=$(mktemp -d "$RUNNER_TEMP/baseline.XXXXXX")
  git worktree add --quiet --detach "$checkout" "$commit"
  (cd "$checkout" && bash -eo pipefail -c "$INPUT_BASELINE_BUILD") || refuse "baseline-build failed on $commit"
  sweep "$checkout/${INPUT_APK#"$GITHUB_WORKSPACE"/}" --budget "$INPUT_BASELINE_BUDGET" --channel "$channel" \
    --base "$INPUT_BASE" --commit "$commit" --fail-on none || [ $? = 3 ] || refuse "cannot sweep the build of $commit"
  git worktree remove --force "$checkout"
}

# With no baseline every old bug would be new. Which commit it is depends on this one alone, so a retry has the same.
base=$INPUT_BASE
complete="FROM sweeps WHERE status = 'complete' AND channel"
if [ -z "$INPUT_BASELINE_BUILD" ]; then
  [ -n "$INPUT_STORE" ] || refuse "GitHub's cache can be lost, and then every bug is new; give baseline-build, or a store"
elif [ "$(git rev-parse --is-shallow-repository)" != false ]; then
  refuse "the baseline comes from git's history; give actions/checkout fetch-depth: 0"
elif [ "$INPUT_CHANNEL" = "$INPUT_BASE" ]; then
  others=$(ask "SELECT count(*) $complete = $(quoted "$base") AND commit IS DISTINCT FROM '$GITHUB_SHA'")
  day_before=$(($(git log -1 --format=%ct) - 24 * 3600))
  commit=$(git rev-list -1 --first-parent --min-age="$day_before" HEAD)
  if [ "$others" = 0 ] && [ -n "$commit" ]; then
    sweep_baseline "$commit" "$base"
  fi
else
  commit=$(git merge-base HEAD "origin/$base") || refuse "this commit shares no history with origin/$base; check base"
  newest=$(ask "SELECT arg_max(commit, started) $complete = $(quoted "$base")")
  if [ "$newest" != "$commit" ]; then
    base=$INPUT_BASE@${commit:0:12} # in the base's own history, a brief sweep would make its new bugs known unseen
    made=$(ask "SELECT count(*) $complete = $(quoted "$base")")
    [ "$made" != 0 ] || sweep_baseline "$commit" "$base"
  fi
fi

status=0
url=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/actions/runs/$GITHUB_RUN_ID/attempts/$GITHUB_RUN_ATTEMPT#$INPUT_NAME
sweep "$INPUT_APK" --budget "$INPUT_BUDGET" --channel "$INPUT_CHANNEL" --base "$base" --commit "$GITHUB_SHA" \
  --ci-url "$url" || status=$?
echo "status=$status" >> "$GITHUB_OUTPUT"
case $status in
  0) ;;
  1) echo "::error title=droidsweep::The sweep found a new bug; the job's summary has its steps" ;;
  2) refuse "the sweep was refused; the line above says why" ;;
  *) echo "::error title=droidsweep::The sweep is incomplete, so it is no pass" ;;
esac

id=$(ask "SELECT arg_max(sweep, started) FROM sweeps WHERE ci_url = $(quoted "$url")")
if [ -n "$id" ]; then
  report=$RUNNER_TEMP/$INPUT_NAME-report
  droidsweep report --sweep "$id" --out "$report" || [ $? = 3 ] # the sweep has told of any damage
  cat "$report/summary.md" >> "$GITHUB_STEP_SUMMARY"
  echo "report=$report" >> "$GITHUB_OUTPUT"
fi
if [ -z "$INPUT_STORE" ]; then
  droidsweep gc --keep 7 || echo "::warning title=droidsweep::The store was not trimmed"
fi
exit $status
