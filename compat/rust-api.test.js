// The listing of a Rust interface loses a fact at each kind of break, and none when the interface only grows.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import test from "node:test";

const RELEASED = `
  mod inner { #[derive(Clone, Copy)] pub struct Id(u32); }
  pub use inner::Id;
  pub struct Point { pub x: f32 }
  #[non_exhaustive] pub struct View { pub health: i64 }
  pub enum Side { Friend, Foe }
  #[non_exhaustive] pub enum Cause { Hit, Seen }
  pub trait Space { fn sees(&self) -> bool; }
  pub struct World { cache: Vec<u8> }
  impl World {
    pub const fn now(&self) -> i64 { 0 }
    pub fn find<T: Clone>(&self, name: &str) -> Option<Id> { None }
  }
`;

function facts(source) {
  const folder = mkdtempSync(join(tmpdir(), "holdthreat-"));
  const run = (program, line) => execFileSync(program, line, { cwd: folder, encoding: "utf8", stdio: "pipe" });
  writeFileSync(join(folder, "sample.rs"), source);
  const flags = "sample.rs --edition 2024 -Z unstable-options --output-format json --document-hidden-items";
  run(join(import.meta.dirname, "rustdoc"), flags.split(" "));
  const listed = run(process.execPath, [join(import.meta.dirname, "rust-api.js"), "doc/sample.json"]);
  rmSync(folder, { recursive: true });
  return listed.split("\n");
}

const released = facts(RELEASED);

function lostBy(from, to) {
  assert(RELEASED.includes(from), from);
  const today = facts(RELEASED.replaceAll(from, to));
  return released.filter((fact) => !today.includes(fact));
}

for (const [what, from, to] of [
  ["a renamed method", "fn now", "fn time"],
  ["another return type", "-> i64", "-> u64"],
  ["another type of argument", "name: &str", "name: String"],
  ["a tighter bound", "T: Clone", "T: Copy"],
  ["a lost const", "const fn", "fn"],
  ["a lost Copy", "Clone, Copy", "Clone"],
  ["a lost Send", "Vec<u8>", "std::rc::Rc<u8>"],
  ["a lost re-export", "pub use", "use"],
  ["a hidden type", "pub struct Point", "#[doc(hidden)] pub struct Point"],
  ["a hidden crate", "mod inner", "#![doc(hidden)] mod inner"],
  ["another type of field", "health: i64", "health: i32"],
  ["a new field of an exhaustive struct", "x: f32", "x: f32, pub y: f32"],
  ["a private field of an exhaustive struct", "x: f32", "x: f32, y: f32"],
  ["a new variant of an exhaustive enum", "Foe", "Foe, Neutral"],
  ["a newly non-exhaustive enum", "pub enum Side", "#[non_exhaustive] pub enum Side"],
  ["renumbered variants", "Hit, Seen", "Seen, Hit"],
  ["a new required method", "-> bool;", "-> bool; fn reaches(&self);"],
  ["a new supertrait", "trait Space", "trait Space: Send"],
]) {
  test(`${what} is a break`, () => assert.notDeepEqual(lostBy(from, to), []));
}

for (const [what, from, to] of [
  ["a renamed private module", "inner", "ids"],
  ["a renamed parameter", "name: &str", "text: &str"],
  ["a new field of a non-exhaustive struct", "health: i64", "health: i64, pub mana: i64"],
  ["a last variant of a non-exhaustive enum", "Seen", "Seen, Heard"],
  ["a new provided method", "-> bool;", "-> bool; fn reaches(&self) {}"],
]) {
  test(`${what} is no break`, () => assert.deepEqual(lostBy(from, to), []));
}
