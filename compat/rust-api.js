// Lists the public interface of Rust crates, one fact a line, from rustdoc's JSON.
// Usage: node rust-api.js CRATE.json...
//
// Each fact is something that a program can rely on: a path, a signature with its types, a trait that a type
// implements, the number of a variant, or that a struct, an enum or a trait has no members but those listed.
// So a change breaks no program if it only adds lines. Types go by their last name, as private modules may move.
import { readFileSync } from "node:fs";

/** @typedef {any} Node A part of rustdoc's JSON, whose format is that of the `rustdoc-types` crate. */

/** Traits that the compiler implements, and that stable Rust cannot name. */
const UNSTABLE_TRAITS = ["Freeze", "StructuralPartialEq", "TrivialClone", "UnsafeUnpin"];
/** Traits that only a feature for this project's own tests implements. */
const INTERNAL_TRAITS = ["TS"];

/** @param {Node} node @returns {[string, Node]} The variant of a serialised enum, and its value. */
const variantOf = (node) => (typeof node === "string" ? [node, null] : Object.entries(node)[0]);

/** @param {string} open @param {string[]} items @param {string} close */
const wrapped = (open, items, close) => (items.length ? open + items.join(", ") + close : "");

/** @param {Node} item @param {string} attribute */
const has = (item, attribute) =>
  item.attrs.some((/** @type {Node} */ it) => (it.other ?? variantOf(it)[0]).includes(attribute));

/** @param {Node} node @returns {string} A type, a generic argument or a bound, as Rust would spell it. */
function spell(node) {
  if (!node) return "()";
  if ("path" in Object(node)) return node.path.split("::").at(-1) + (node.args ? spell(node.args) : "");
  const [kind, it] = variantOf(node);
  /** @type {Record<string, () => string>} */
  const spellings = {
    resolved_path: () => spell(it),
    type: () => spell(it),
    equality: () => spell(it),
    generic: () => it,
    primitive: () => it,
    lifetime: () => it,
    outlives: () => it,
    tuple: () => `(${it.map(spell).join(", ")})`,
    slice: () => `[${spell(it)}]`,
    array: () => `[${spell(it.type)}; ${it.len}]`,
    borrowed_ref: () => `&${it.lifetime ? `${it.lifetime} ` : ""}${it.is_mutable ? "mut " : ""}${spell(it.type)}`,
    impl_trait: () => `impl ${bounds(it)}`,
    dyn_trait: () => `dyn ${it.traits.map((/** @type {Node} */ one) => spell(one.trait)).join(" + ")}`,
    qualified_path: () => `${spell(it.self_type)}::${it.name}`,
    function_pointer: () => `fn${signature(it.sig)}`,
    trait_bound: () => (it.modifier === "maybe" ? "?" : "") + spell(it.trait),
    use: () => `use<${it.map((/** @type {Node} */ one) => variantOf(one)[1]).join(", ")}>`,
    parenthesized: () => `(${it.inputs.map(spell).join(", ")}) -> ${spell(it.output)}`,
    angle_bracketed: () => {
      const bindings = it.constraints.map((/** @type {Node} */ one) => `${one.name} = ${spell(one.binding)}`);
      return wrapped("<", [...it.args.map(spell), ...bindings], ">");
    },
  };
  return spellings[kind]?.() ?? JSON.stringify(node);
}

/** @param {Node[]} list */
const bounds = (list) => list.map(spell).join(" + ");

/** @param {Node} sig */
const signature = (sig) =>
  `(${sig.inputs.map((/** @type {Node} */ it) => spell(it[1])).join(", ")}) -> ${spell(sig.output)}`;

/** @param {Node} node The parameters and `where` clauses of an item, if it has any. */
function generics({ params = [], where_predicates = [] } = {}) {
  const bounded = (/** @type {string} */ name, /** @type {Node[]} */ list = []) =>
    list.length ? `${name}: ${bounds(list)}` : name;
  const named = params.filter((/** @type {Node} */ it) => !it.kind.type?.is_synthetic);
  const clauses = where_predicates.map((/** @type {Node} */ { bound_predicate: it, ...other }) =>
    it ? bounded(spell(it.type), it.bounds) : JSON.stringify(other),
  );
  return wrapped(
    "<",
    [...named.map((/** @type {Node} */ it) => bounded(it.name, it.kind.type?.bounds)), ...clauses],
    ">",
  );
}

/** @param {Node} crate @returns {Generator<string>} */
function* facts({ index, paths, root }) {
  /** @param {(number | null)[]} ids @returns {Node[]} The items that are neither private nor hidden. */
  const visible = (ids) => ids.map((id) => index[id ?? -1]).filter((item) => item && !has(item, "doc(hidden)"));
  /** @param {Node[]} items */
  const names = (items) =>
    `{ ${items
      .map((item) => item.name)
      .sort()
      .join(", ")} }`;

  /** @param {string} path @param {Node} item @param {Node} kind The shape of a struct or of a variant. */
  function* fields(path, item, kind) {
    const [shape, it] = variantOf(kind);
    const ids = shape === "tuple" ? it : (it?.fields ?? []);
    const shown = visible(ids);
    for (const field of shown) yield `${path}.${field.name}: ${spell(field.inner.struct_field)}`;
    const isOpen = has(item, "non_exhaustive") || it?.has_stripped_fields || shown.length < ids.length;
    if (!isOpen) yield `${path} has only the fields ${names(shown)}`;
  }

  /** @param {string} path @param {number[]} ids */
  function* impls(path, ids) {
    for (const { inner } of visible(ids)) {
      const { trait, blanket_impl, is_negative, items } = inner.impl;
      if (blanket_impl || is_negative || [...UNSTABLE_TRAITS, ...INTERNAL_TRAITS].includes(spell(trait))) continue;
      const self = spell(inner.impl.for);
      const scope = path.endsWith(`::${self}`) ? "" : ` for${generics(inner.impl.generics)} ${self}`;
      if (trait) yield `${path} implements ${spell(trait)}${scope}`;
      for (const member of visible(items)) {
        if (!trait) yield* describe(`${path}::${member.name}${scope}`, member);
        else if (member.inner.assoc_type) yield* describe(`${path}::${member.name} of ${spell(trait)}`, member);
      }
    }
  }

  /** @param {string} path @param {Node} item @returns {Generator<string>} */
  function* describe(path, item) {
    const [kind, it] = variantOf(item.inner);
    const type = it.sig ? signature(it.sig) : it.type ? ` ${spell(it.type)}` : "";
    const qualifiers = ["async", "unsafe"].filter((word) => it.header?.[`is_${word}`]);
    yield `${path} is ${[...qualifiers, kind].join(" ")}${generics(it.generics)}${type}`;
    if (it.header?.is_const) yield `${path} is const`;
    if (kind === "module") yield* exports(path, item);
    if (kind === "struct") yield* fields(path, item, it.kind);
    if (kind === "enum") yield* variants(path, item, visible(it.variants));
    if (kind === "trait") yield* traitMembers(path, it);
    yield* impls(path, it.impls ?? []);
  }

  /** @param {string} path @param {Node} item @param {Node[]} list */
  function* variants(path, item, list) {
    if (!has(item, "non_exhaustive")) yield `${path} has only the variants ${names(list)}`;
    const canBeCast = list.every((variant) => variant.inner.variant.kind === "plain");
    let number = -1;
    for (const variant of list) {
      const { kind, discriminant } = variant.inner.variant;
      number = Number(discriminant?.value ?? number + 1);
      yield `${path}::${variant.name} is ${canBeCast ? `variant ${number}` : `${variantOf(kind)[0]} variant`}`;
      if (kind !== "plain") yield* fields(`${path}::${variant.name}`, variant, kind);
    }
  }

  /** @param {string} path @param {Node} trait */
  function* traitMembers(path, trait) {
    for (const member of visible(trait.items)) yield* describe(`${path}::${member.name}`, member);
    if (trait.is_dyn_compatible) yield `${path} can be dyn`;
    for (const bound of trait.bounds) yield `${path} implies ${spell(bound)}`;
    if (bounds(trait.bounds).includes("Sealed")) return;
    const required = trait.items
      .map((/** @type {number} */ id) => index[id])
      .filter((/** @type {Node} */ it) => !it.inner.function?.has_body);
    yield `${path} requires only ${names(required)} and { ${bounds(trait.bounds)} }`;
  }

  /** @param {string} path @param {Node} module @returns {Generator<string>} */
  function* exports(path, module) {
    for (const item of visible(module.inner.module.items)) {
      const use = item.inner.use;
      const target = use ? index[use.id] : item;
      if (!target) {
        // The other crate's own list has the members of what is re-exported from it.
        const source = paths[use.id].path;
        yield `${path}::${use.name} re-exports ${source.at(-1)} from ${source[0]}`;
      } else if (use?.is_glob) yield* exports(path, target);
      else if (!has(target, "doc(hidden)")) yield* describe(`${path}::${(use ?? item).name}`, target);
    }
  }

  for (const crate of visible([root])) yield* exports(crate.name, crate);
}

for (const file of process.argv.slice(2)) {
  console.log([...facts(JSON.parse(readFileSync(file, "utf8")))].join("\n"));
}
