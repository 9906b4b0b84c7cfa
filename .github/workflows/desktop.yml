name: Desktop

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: desktop-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      # Tests compare files byte for byte.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          cache: npm
      - run: npm ci
      # Without the binary the desktop tests would be skipped, and the job would pass.
      - run: node node_modules/electron/install.js
      - run: npm run build
      - name: Test on a virtual display, with Chromium's sandbox
        if: runner.os == 'Linux'
        run: |
          sudo chown root node_modules/electron/dist/chrome-sandbox
          sudo chmod 4755 node_modules/electron/dist/chrome-sandbox
          xvfb-run --auto-servernum --server-args='-screen 0 1600x1000x24' npx playwright test --project desktop
      - name: Test
        if: runner.os != 'Linux'
        run: npx playwright test --project desktop
      - uses: actions/upload-artifact@v5
        if: failure()
        with:
          name: test-results-${{ runner.os }}
          path: test-results

  installers:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          cache: npm
      - run: npm ci
      # A deb must name a home page.
      - run: npm run installers -- "--config.extraMetadata.homepage=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
      - uses: actions/upload-artifact@v5
        with:
          name: installers-${{ runner.os }}
          if-no-files-found: error
          path: |
            dist/installers/*.AppImage
            dist/installers/*.deb
            dist/installers/*.dmg
            dist/installers/*.exe
