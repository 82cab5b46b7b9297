name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-24.04
    timeout-minutes: 75
    steps:
      - uses: actions/checkout@v6
      # Ubuntu 24.04 keeps namespaces from ordinary users, and problems with processes need them.
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      # As root, the suite runs as both root and an ordinary user.
      - run: sudo .ci/run
