# NOT YET RUN. Builds the program for the three systems when a version is tagged.
name: release
on:
  push:
    tags: ["v*"]
permissions:
  contents: write
jobs:
  build:
    strategy:
      matrix:
        include:
          # A program needs the glibc that it was built with, or a later one.
          - { os: ubuntu-latest, container: "ubuntu:22.04", name: linux-x86_64 }
          - { os: windows-latest, name: windows-x86_64, suffix: .exe, flags: -C target-feature=+crt-static }
          - { os: macos-latest, name: macos-arm64 }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v6
      - run: . scripts/setup && cargo build --release --locked --bins --examples
        env:
          RUSTFLAGS: ${{ matrix.flags }}
      - name: Pack
        run: |
          folder=siegescope-${{ matrix.name }}
          mkdir -p "$folder/completions"
          cp -r "target/release/siegescope${{ matrix.suffix }}" README.md CHANGELOG.md LICENSE-* docs screenshots "$folder"
          [ $RUNNER_OS != Windows ] || cp target/release/examples/siegescope-window.exe "$folder"
          for shell in bash zsh fish powershell; do
            "$folder/siegescope" completions $shell > "$folder/completions/siegescope.$shell"
          done
          tar czf "$folder.tar.gz" "$folder"
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.name }}
          path: siegescope-*.tar.gz
  publish:
    needs: build
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" siegescope-*.tar.gz --repo "$GITHUB_REPOSITORY" --draft
        env:
          GH_TOKEN: ${{ github.token }}
