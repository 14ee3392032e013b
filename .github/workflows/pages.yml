name: Check and publish

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: 22
      - uses: actions/cache@v6
        with:
          path: ~/.cache/backoff-planner
          key: tools-${{ runner.os }}-${{ hashFiles('scripts/lib/*.sh', 'Cargo.lock') }}
      - run: .ci/run
        env:
          # The runner's Chrome matches its chromedriver, and Ubuntu lets it use its sandbox.
          CHROMIUM: google-chrome
      - uses: actions/upload-artifact@v7
        with:
          name: release
          path: target/backoff-planner.tar.gz
          if-no-files-found: error
      - uses: actions/upload-pages-artifact@v5
        with:
          path: dist

  publish:
    if: github.ref == 'refs/heads/main'
    needs: check
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
