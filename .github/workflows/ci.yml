name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # The upgrade tests build an earlier commit.
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26" # go.mod names the oldest Go that works, which lacks later fixes.
          check-latest: true
      - uses: mamba-org/setup-micromamba@v2
      - name: Allow the user namespace that one test needs, on this single-use runner
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - name: Install BIND, and let its AppArmor profile reach the lab's folders
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq --no-install-recommends bind9
          echo '/tmp/kubestatus-lab-*/** rwk,' | sudo tee -a /etc/apparmor.d/local/usr.sbin.named
          sudo apparmor_parser --replace /etc/apparmor.d/usr.sbin.named
      - run: .ci/run
