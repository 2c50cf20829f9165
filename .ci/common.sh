# The start of `.ci/run` and `.ci/full`. Each must `wait "$installing"` before it needs more than Rust.

source .ci/tools.sh

# Nothing here is built twice or debugged, and both of these make a cold build slower.
export CARGO_INCREMENTAL=0 CARGO_PROFILE_DEV_DEBUG=false

stage() { printf '\n== %s (at %d s)\n' "$1" "$SECONDS"; }

for tool in fmt:rustfmt clippy:clippy; do
  cargo "${tool%:*}" --version >/dev/null 2>&1 || rustup component add "${tool#*:}"
done
# Downloads overlap with compiling.
.ci/install &
installing=$!
