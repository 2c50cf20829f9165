// Lists the declarations of a C header, of C#'s XML documentation or of TypeScript types, one a line.
// Usage: node declarations.js FILE...
import { readFileSync } from "node:fs";
import { extname } from "node:path";

/** @param {string} text */
const withoutComments = (text) => text.replace(/\/\*[^]*?\*\/|\/\/.*/g, "");

/** A struct or a function is one fact, as neither can change. An enum can grow. @param {string} text */
function c(text) {
  const code = withoutComments(text).replace(/^#ifdef __cplusplus[^]*?#endif/gm, "");
  const statements = code.match(/^#define \w+ .*|^(?!#)\w[^;{]*(\{[^}]*\}[^;]*)?;/gm) ?? [];
  return statements.flatMap((it) => (it.startsWith("typedef enum") ? it.split(/[{},]/) : it));
}

/** The compiler names each documented member with the types of its parameters. @param {string} text */
const csharp = (text) => text.match(/(?<=<member name=")[^"]+/g) ?? [];

/** Each exported name, and each member of a class or an interface. @param {string} text */
function typescript(text) {
  const code = withoutComments(text).replaceAll("export declare ", "export ");
  // A body ends on the line that it starts on, or at the first brace that is not indented.
  const bodies = [...code.matchAll(/^export (?:class|interface) (\w+)[^{]*\{(.*(?=\}$)|[^]*?(?=^\}))/gm)];
  // `InitOutput` lists the raw exports of the module, which only wasm-bindgen calls.
  const members = bodies
    .filter(([, name]) => name !== "InitOutput")
    .flatMap(([, name, body]) => body.split(";").map((member) => member.trim() && `${name}: ${member}`));
  const reexported = (code.match(/(?<=^export \{).*(?=\} from)/gm) ?? []).flatMap((names) => names.split(","));
  return [...(code.match(/^export \w+ \w+/gm) ?? []), ...reexported, ...members];
}

for (const file of process.argv.slice(2)) {
  const list = { ".h": c, ".xml": csharp, ".ts": typescript }[extname(file)];
  for (const fact of list?.(readFileSync(file, "utf8")) ?? []) {
    if (fact.trim()) console.log(fact.replace(/\s+/g, " ").trim());
  }
}
