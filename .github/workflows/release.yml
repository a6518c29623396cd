name: release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
defaults:
  run:
    shell: bash
jobs:
  build:
    strategy:
      matrix:
        include:
          # A Linux binary needs a C library as new as the one that it was built with, so this is not the latest.
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-latest, target: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      TARGET: ${{ matrix.target }}
      # So that it starts on a Windows that has no Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
      # Or it would use the build machine's liblzma, which an author's may lack.
      LZMA_API_STATIC: "1"
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: rustup toolchain install stable --profile minimal --target "$TARGET" --no-self-update
      - run: cargo +stable build --locked --release --target "$TARGET"
      - name: It has the tag's version, and gives the shipped course as it is committed
        if: matrix.target != 'x86_64-apple-darwin'
        run: |
          test "$("target/$TARGET/release/deney" --version)" = "deney ${GITHUB_REF_NAME#v}"
          "target/$TARGET/release/deney" check --strict --deny-warnings
      - name: Pack it
        run: |
          mkdir packed
          cp LICENSE README.md "target/$TARGET/release"
          archive="$PWD/packed/deney-$TARGET"
          cd "target/$TARGET/release"
          if [[ $RUNNER_OS == Windows ]]; then
            7z a "$archive.zip" deney.exe LICENSE README.md
          else
            tar -czf "$archive.tar.gz" deney LICENSE README.md
          fi
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: packed
          if-no-files-found: error
  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: sha256sum deney-* >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes deney-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
