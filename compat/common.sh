# Functions for `compat/check` and `bindings/check`.
compat=$(realpath "$(dirname "${BASH_SOURCE[0]}")")

# Unpacks each release's files from git, and prints the folders that they are in.
unpack_releases() {
  local commit folder
  for commit in $(cat "$compat"/release-*/commit); do
    folder=$compat/../target/releases/$commit
    rm -rf "$folder" && mkdir -p "$folder"
    git -C "$compat/.." archive "$commit" | tar -x -C "$folder"
    realpath "$folder"
  done
}

# `rust_api WORKSPACE CARGO-ARGUMENTS...` lists the public interface of some crates.
rust_api() (
  cd "$1" && shift
  rm -f target/doc/*.json
  RUSTDOC=$compat/rustdoc RUSTDOCFLAGS="-Z unstable-options --output-format json --document-hidden-items" \
    cargo doc --quiet --locked --no-deps "$@"
  node "$compat/rust-api.js" target/doc/*.json
)
