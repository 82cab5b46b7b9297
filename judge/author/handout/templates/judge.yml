# As .github/workflows/judge.yml in the students' template repository, this judges each push, and
# puts the feedback on the run's summary page. Check the four values under `env` first.
name: judge

on: [push, workflow_dispatch]

permissions:
  contents: read

env:
  JUDGE_REPOSITORY: your-course/judge # a public copy of the judge
  JUDGE_REF: main
  PROBLEM: "." # the folder of a handout, or the id of an installed problem
  SOLUTION: "solution.c" # files or folders, with spaces between them

jobs:
  judge:
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    defaults:
      run:
        shell: bash # with pipefail, so that `| tee` keeps the judge's exit status
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false

      - uses: actions/checkout@v6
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
          read -ra files <<<"$SOLUTION"
          headers=()
          [ -d "${files[0]}" ] || headers=("$(dirname "${files[0]}")"/*.{h,hpp})
          # Indented, the feedback is a code block, whatever it holds.
          .judge/build/judge run "$PROBLEM" "${files[@]}" "${headers[@]}" --format text 2>&1 |
            sed 's/^/    /' | tee -a "$GITHUB_STEP_SUMMARY"
