name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/test.yml

  archives:
    needs: test
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: sudo apt-get update -qq && sudo apt-get install -qq gcc-mingw-w64-x86-64 qemu-user wine64
      - run: tools/release.sh
      - name: Check that the tag is the package's version
        run: test -f "target/archives/rookery-${GITHUB_REF_NAME#v}-windows-x86_64.zip"
      - run: tools/checks/archives.sh
      - run: gh release create "$GITHUB_REF_NAME" target/archives/* --verify-tag --notes-file CHANGELOG.md
        env:
          GH_TOKEN: ${{ github.token }}
