# A tag such as v0.2.0 makes a draft release, with a binary for each platform.
name: release

on:
  push:
    tags: ["v[0-9]*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          # An old runner, so that the binary also starts on systems with an old C library.
          - { runner: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-15, target: aarch64-apple-darwin }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
          # The C runtime is linked in, so that users need no redistributable.
          - { runner: windows-2022, target: x86_64-pc-windows-msvc, flags: -C target-feature=+crt-static }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
      RUSTFLAGS: ${{ matrix.flags }}
      RUSTUP_TOOLCHAIN: "1.95"
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target "$TARGET"
      - run: cargo install --locked --path . --target "$TARGET" --root built
      - name: Count the nodes of the benchmark
        run: mkdir counts && built/bin/plyward bench | tail -n 1 | cut -d ' ' -f 1 >"counts/$TARGET"
      - name: Pack the program with its manual
        run: |
          name="plyward-$GITHUB_REF_NAME-$TARGET"
          mkdir "$name" archives
          cp -R built/bin/* README.md protocol.md LICENSE docs "$name"
          if [[ $RUNNER_OS == Windows ]]; then
            7z a "archives/$name.zip" "$name"
          else
            tar czf "archives/$name.tar.gz" "$name"
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: |
            archives
            counts

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Check that every platform searches alike
        run: grep . counts/* && test "$(sort -u counts/* | wc -l)" -eq 1
      - name: Make the draft
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          cd archives
          sha256sum plyward-* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes ./*
