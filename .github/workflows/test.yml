name: Test

on:
  push:
    branches: [main]
  pull_request:
  # Copilot updates itself almost daily, so the newest is tried even when nothing here has changed.
  schedule:
    - cron: "17 4 * * *"

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        node: ["20.19", "22", "24"]
        copilot: [pinned, latest]
        exclude:
          - { copilot: latest, node: "20.19" }
          - { copilot: latest, node: "22" }
    runs-on: ${{ matrix.os }}
    # Many tests script the agent with a POSIX shell.
    continue-on-error: ${{ matrix.os == 'windows-latest' }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      # This changes the lock file too, so every later install keeps that version.
      - name: Take the newest Copilot
        if: matrix.copilot == 'latest'
        run: npm install --save-dev --save-exact --package-lock-only --ignore-scripts @github/copilot@latest
      # These need no POSIX shell, so they say whether the product works even where tests cannot.
      - name: Run goals end to end, offline
        shell: bash
        run: |
          node scripts/set-up.js
          node bin/goalctl.js doctor
          node bin/goal-shell.js --demo
      - if: runner.os == 'Linux'
        uses: mamba-org/setup-micromamba@v2
      - if: runner.os == 'Linux'
        run: .ci/run
      - if: runner.os != 'Linux'
        run: npm test
