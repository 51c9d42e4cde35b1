# Written by `goalctl workflow`. Your own words are data in `env`: no step has them in its script.
name: "flaky-triage"

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions: {}

# A run that falls due while another is at work waits for it.
concurrency:
  group: "goal-shell-flaky-triage"
  cancel-in-progress: false

defaults:
  run:
    shell: bash

jobs:
  triage:
    runs-on: ubuntu-latest
    timeout-minutes: 155
    permissions:
      contents: read
    env:
      GOAL_FOLDER: "."
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
          submodules: recursive
          lfs: true
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - name: Install goal-shell and Copilot
        env:
          GOAL_SHELL_SOURCE: ${{ vars.GOAL_SHELL_SOURCE }}
          COPILOT_VERSION: "1.0.102"
        run: |
          if [ -z "$GOAL_SHELL_SOURCE" ]; then
            echo "::error::Set the repository variable GOAL_SHELL_SOURCE to a goal-shell tarball or git URL that you trust."
            exit 1
          fi
          npm install --no-audit --no-fund --prefix "$RUNNER_TEMP/tools" -- "$GOAL_SHELL_SOURCE" "@github/copilot@$COPILOT_VERSION"
          echo "$RUNNER_TEMP/tools/node_modules/.bin" >> "$GITHUB_PATH"
          echo "GOAL_SHELL_HOME=$RUNNER_TEMP/goal-shell" >> "$GITHUB_ENV"
          mkdir -p "$RUNNER_TEMP/result"
      - name: Run the tests several times
        id: tests
        env:
          TEST_COMMAND: "sh check.sh"
          TEST_RUNS: 5
          TEST_SECONDS: 900
        run: |
          cd "./$GOAL_FOLDER"
          mkdir -p flaky-triage
          failed=0
          for run in $(seq "$TEST_RUNS"); do
            status=0
            CI=1 timeout --kill-after=10 "$TEST_SECONDS" bash -c "$TEST_COMMAND" < /dev/null > "$RUNNER_TEMP/run.txt" 2>&1 || status=$?
            if [ "$status" -eq 126 ] || [ "$status" -eq 127 ]; then
              cat "$RUNNER_TEMP/run.txt"
              echo "::error::The test command cannot start. Install what it needs with --setup."
              exit 1
            fi
            if [ "$status" -ne 0 ]; then
              failed=$((failed + 1))
              mv "$RUNNER_TEMP/run.txt" "flaky-triage/failed-run-$run.txt"
            fi
          done
          echo "failed=$failed" >> "$GITHUB_OUTPUT"
          echo "{\"failed\": $failed, \"runs\": $TEST_RUNS}" > "$RUNNER_TEMP/result/counts.json"
          echo "$failed of $TEST_RUNS runs failed." >> "$GITHUB_STEP_SUMMARY"
      - name: Run the goal
        id: goal
        if: steps.tests.outputs.failed != '0'
        # A later step reads the outcome, once the receipt and the patch are safe.
        continue-on-error: true
        env:
          COPILOT_GITHUB_TOKEN: ${{ secrets.COPILOT_GITHUB_TOKEN }}
          GOAL_NUMBER: 1
          # For each goal, the arguments of `goalctl run`, as JSON.
          GOAL_ARGUMENTS: |-
            [
              [
                "The test suite was run several times on the same files, and some runs failed. The output of each failed run is in flaky-triage/. Write flaky-report.md, and change nothing else. For each test that failed, give its name and file, the runs in which it failed, its error, and the likeliest cause that you can find in the code. Name no test that the output does not show failing.",
                "--guard=test -s flaky-report.md",
                "--paths=flaky-report.md",
                "--inspector=always",
                "--max-credits=100",
                "--max-time=1h",
                "--",
                "--allow-tool=write",
                "--secret-env-vars=COPILOT_GITHUB_TOKEN"
              ]
            ]
        run: |
          cd "./$GOAL_FOLDER"
          node -e '
            const { GOAL_ARGUMENTS, GOAL_NUMBER } = process.env;
            for (const word of JSON.parse(GOAL_ARGUMENTS)[GOAL_NUMBER - 1]) process.stdout.write(word + "\0");
          ' > "$RUNNER_TEMP/arguments"
          words=()
          while IFS= read -r -d '' word; do words+=("$word"); done < "$RUNNER_TEMP/arguments"
          exec goalctl run --json "${words[@]}" > "$RUNNER_TEMP/result/outcome.json"
      - name: Write the receipt and the patch
        if: always() && steps.goal.outcome != 'skipped'
        run: |
          cd "./$GOAL_FOLDER"
          goalctl receipt > "$RUNNER_TEMP/result/receipt.md"
          cat "$RUNNER_TEMP/result/receipt.md" >> "$GITHUB_STEP_SUMMARY"
          goalctl diff --patch > "$RUNNER_TEMP/result/goal.patch"
      - name: Keep the report
        if: steps.goal.outcome == 'success'
        run: cp "./$GOAL_FOLDER/flaky-report.md" "$RUNNER_TEMP/result/report.md"
      - uses: actions/upload-artifact@v6
        if: always() && steps.tests.outcome == 'success'
        with:
          name: triage
          path: ${{ runner.temp }}/result

  # Only this job may write issues, and it runs neither a model nor the project's code.
  issue:
    needs: triage
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    timeout-minutes: 5
    permissions:
      issues: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: triage
          path: result
      - name: Bring the one issue up to date
        shell: node {0}
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
          ISSUE_LABEL: "flaky"
        run: |
          const fs = require("node:fs");
          const { execFileSync } = require("node:child_process");
          const gh = (args, input) => execFileSync("gh", args, { input, encoding: "utf8", maxBuffer: 2 ** 28 });
          const { ISSUE_LABEL: label, GITHUB_SERVER_URL, GH_REPO, GITHUB_RUN_ID } = process.env;
          const mark = "<!-- goal-shell flaky triage -->";

          const { failed, runs } = JSON.parse(fs.readFileSync("result/counts.json", "utf8"));
          const link = `[the latest run](${GITHUB_SERVER_URL}/${GH_REPO}/actions/runs/${GITHUB_RUN_ID})`;
          const missing = failed > 0 ? "No report passed the audit; the run's summary says why." : "";
          const report = fs.existsSync("result/report.md") ? fs.readFileSync("result/report.md", "utf8") : missing;
          // A model wrote the report, so it must not be able to notify anybody.
          const quiet = report.slice(0, 30000).replace(/(?<![\w/])@(?=\w)/g, "@\u200b");
          const body = `${mark}\n**${Number(failed)} of ${Number(runs)} test runs failed** in ${link}.\n\n${quiet}`;

          const list = (state) =>
            JSON.parse(gh(["issue", "list", `--label=${label}`, `--state=${state}`, "--limit=200", "--json=number,body"]));
          const isOurs = (issue) => issue.body.includes(mark);
          const open = list("open");
          const issue = open.find(isOurs) ?? open.at(-1) ?? (failed > 0 ? list("closed").find(isOurs) : undefined);
          if (issue) {
            const number = String(issue.number);
            if (!open.includes(issue)) gh(["issue", "reopen", number]);
            // Somebody's own issue keeps its text, and gets one comment that stays up to date.
            if (isOurs(issue)) gh(["issue", "edit", number, "--body-file=-"], body);
            else gh(["issue", "comment", number, "--edit-last", "--create-if-none", "--body-file=-"], body);
          } else if (failed > 0) {
            const labels = JSON.parse(gh(["label", "list", "--limit=1000", "--json=name"]));
            if (!labels.some(({ name }) => name.toLowerCase() === label.toLowerCase())) gh(["label", "create", label]);
            gh(["issue", "create", "--title=Flaky tests", `--label=${label}`, "--body-file=-"], body);
          }
