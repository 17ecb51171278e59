name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    # Ubuntu has Chromium and Firefox only as snaps, so the checks run in Debian, as an ordinary user with sudo.
    container:
      image: node:20-bookworm
      options: --shm-size 2g
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Give the checkout to an ordinary user
        run: |
          apt-get update -qq
          apt-get install -y -qq sudo
          echo 'node ALL=(ALL) NOPASSWD: ALL' > /etc/sudoers.d/node
          chown -R node: .
      - run: sudo -H -u node env "PATH=$PATH" CI=true bash .ci/run
