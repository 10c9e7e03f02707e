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

jobs:
  sweep:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with: { fetch-depth: 0 }
      - uses: actions/setup-java@v4
        with: { distribution: temurin, java-version: 21 }
      - run: ./gradlew assembleDebug # CHANGE: your build
      - uses: ./tools/droidsweep # CHANGE: your checkout of droidsweep, or OWNER/REPOSITORY@COMMIT
        with:
          apk: app/build/outputs/apk/debug/app-debug.apk # CHANGE: your build
          baseline-build: ./gradlew assembleDebug # CHANGE: your build
