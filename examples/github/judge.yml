# Copy to .github/workflows/judge.yml in the students' template repository, and set the four
# values under `env`. Each push is then judged, and the feedback is on the run's summary page.
name: judge

on: [push, workflow_dispatch]

permissions:
  contents: read

env:
  JUDGE_REPOSITORY: your-course/judge # a public copy of the judge, with your problems
  JUDGE_REF: main
  PROBLEM: "174"
  SOLUTION: solution.c

jobs:
  judge:
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    defaults:
      run:
        shell: bash # with pipefail, so that `| tee` keeps the judge's exit status
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false

      - uses: actions/checkout@v4
        with:
          repository: ${{ env.JUDGE_REPOSITORY }}
          ref: ${{ env.JUDGE_REF }}
          path: .judge
          persist-credentials: false

      - name: Build the judge
        run: |
          .judge/scripts/install-deps build
          make -s -j"$(nproc)" -C .judge

      - name: Judge the solution
        run: |
          shopt -s nullglob
          headers=("$(dirname "$SOLUTION")"/*.{h,hpp})
          # Indented, the feedback is a code block, whatever it holds.
          .judge/build/judge run "$PROBLEM" "$SOLUTION" "${headers[@]/#/--header=}" --format text 2>&1 |
            sed 's/^/    /' | tee -a "$GITHUB_STEP_SUMMARY"
