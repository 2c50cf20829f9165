//! `holdthreat-wasm-pack FILE.wasm FOLDER` writes the npm package: the module, its JavaScript, and
//! its TypeScript types.

use std::error::Error;
use std::fs;
use std::path::Path;

use holdthreat_replay::calls::typescript::{command_types, host_call_type};
use holdthreat_replay::declarations;
use holdthreat_replay::scene::{
    Aura, Callout, Cast, Line, Mark, PlacedShape, Section, Shape, Unit, Zone,
};
use holdthreat_replay::typescript::event_types;
use serde_json::json;

/// The package's entry point under Node. Node cannot `fetch` a local file, so this reads the
/// WebAssembly module from disk and initialises it on import.
const NODE: &str = r#"import { readFileSync } from "node:fs";
import { initSync } from "./holdthreat.js";

initSync({ module: readFileSync(new URL("holdthreat_bg.wasm", import.meta.url)) });
export * from "./holdthreat.js";
export { default } from "./holdthreat.js";
"#;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [module, folder] = &arguments[..] else { return Err("expected FILE.wasm FOLDER".into()) };
    let folder = Path::new(folder);
    wasm_bindgen_cli_support::Bindgen::new()
        .input_path(module)
        .out_name("holdthreat")
        .web(true)?
        .omit_default_module_path(false)
        .remove_name_section(true)
        // Debug mode makes the generated JavaScript check the types of arguments.
        .debug(true)
        .typescript(true)
        .generate(folder)?;

    let scene =
        declarations![Unit, Cast, Aura, Callout, Zone, PlacedShape, Shape, Section, Line, Mark];
    let own = fs::read_to_string(folder.join("holdthreat.d.ts"))?;
    let place = "export type Place = [number, number];\n".into();
    let types = [own, place, command_types(), host_call_type(), scene, event_types()].join("\n");
    let package = json!({
        "name": "holdthreat",
        "description": "A deterministic combat engine for RPGs and MMOs: threat, party AI, gambits and spells.",
        "version": env!("CARGO_PKG_VERSION"),
        "license": env!("CARGO_PKG_LICENSE"),
        "type": "module",
        "types": "./holdthreat.d.ts",
        "exports": {
            ".": { "types": "./holdthreat.d.ts", "node": "./node.js", "default": "./holdthreat.js" },
            "./holdthreat.wasm": "./holdthreat_bg.wasm",
            "./package.json": "./package.json",
        },
    });
    fs::write(folder.join("holdthreat.d.ts"), types)?;
    fs::write(folder.join("node.js"), NODE)?;
    fs::write(folder.join("node.d.ts"), "export * from \"./holdthreat.js\";\n")?;
    Ok(fs::write(folder.join("package.json"), format!("{package:#}\n"))?)
}
