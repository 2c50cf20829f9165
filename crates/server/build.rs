//! Has a file that is added to the web client be compiled in, as a changed one already is.

fn main() {
    println!("cargo::rerun-if-changed=web");
}
