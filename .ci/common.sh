# The start of `.ci/run` and `.ci/full`. Each must `wait "$installing"` before it needs more than Rust.

source .ci/tools.sh

stage() { printf '\n== %s (at %d s)\n' "$1" "$SECONDS"; }

for tool in fmt:rustfmt clippy:clippy; do
  cargo "${tool%:*}" --version >/dev/null 2>&1 || rustup component add "${tool#*:}"
done
# Downloads overlap with compiling.
.ci/install &
installing=$!
