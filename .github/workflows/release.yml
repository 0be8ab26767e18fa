name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  version:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - name: Check that the package and the changelog have the tag's version
        run: |
          grep --fixed-strings --line-regexp "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
          grep --fixed-strings --line-regexp "## ${GITHUB_REF_NAME#v}" CHANGELOG.md

  test:
    needs: version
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
      - run: tools/checks/archives.sh
      - run: >
          gh release create "$GITHUB_REF_NAME" target/archives/* --verify-tag
          --notes "See the [changelog]($GITHUB_SERVER_URL/$GITHUB_REPOSITORY/blob/$GITHUB_REF_NAME/CHANGELOG.md)."
        env:
          GH_TOKEN: ${{ github.token }}
