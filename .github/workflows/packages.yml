# Builds the program, and the packages for Godot, .NET, Unity and npm, with native libraries for three systems.
name: Packages

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  native:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest Ubuntu gives libraries that run on the most systems.
          - { platform: linux-x64, runner: ubuntu-22.04, target: x86_64-unknown-linux-gnu, prefix: lib, suffix: so }
          - { platform: win-x64, runner: windows-latest, target: x86_64-pc-windows-msvc, suffix: dll, exe: .exe }
          - { platform: osx-arm64, runner: macos-latest, target: aarch64-apple-darwin, prefix: lib, suffix: dylib }
          - { platform: osx-x64, runner: macos-latest, target: x86_64-apple-darwin, prefix: lib, suffix: dylib }
    runs-on: ${{ matrix.runner }}
    env:
      CARGO_BUILD_TARGET: ${{ matrix.target }}
      # A game's players may not have the Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
      PROGRAM: target/${{ matrix.target }}/dist/holdthreat${{ matrix.exe }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install stable --profile minimal --target "$CARGO_BUILD_TARGET" && rustup default stable
      - run: cargo build --locked --profile dist
      - run: cargo build --locked --release -p holdthreat-c -p holdthreat-godot
        working-directory: bindings
      - name: Play a fight
        if: matrix.platform != 'osx-x64'
        run: '"$PROGRAM" run warchief'
      - name: Archive the program, as an artifact keeps no file modes
        run: tar -czf holdthreat-${{ matrix.platform }}.tar.gz -C "$(dirname "$PROGRAM")" "$(basename "$PROGRAM")"
      - uses: actions/upload-artifact@v4
        with:
          name: program-${{ matrix.platform }}
          path: holdthreat-${{ matrix.platform }}.tar.gz
          if-no-files-found: error
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: bindings/target/${{ matrix.target }}/release/${{ matrix.prefix }}holdthreat_*.${{ matrix.suffix }}
          if-no-files-found: error

  packages:
    needs: native
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-dotnet@v5
        with:
          dotnet-version: 10.0.x
      - uses: actions/download-artifact@v5
        with:
          pattern: "{linux,win,osx}-*"
          path: libraries
      - run: rustup toolchain install stable --profile minimal --target wasm32-unknown-unknown && rustup default stable
      - run: bindings/wasm/build
      - run: bindings/package godot nuget unity npm
        env:
          LIBRARIES: libraries
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: bindings/target/packages
          if-no-files-found: error
