//! Rebuilds when a file is added to `web`. `rust_embed` notices only changes to existing files.

fn main() {
    println!("cargo::rerun-if-changed=web");
}
