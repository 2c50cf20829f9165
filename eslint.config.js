import js from "@eslint/js";
import globals from "globals";

// Names come from content and from other players, so nothing may turn text into markup.
const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property }));

export default [
  { ignores: ["**/target", "bindings/wasm/pkg", "bindings/wasm/page/dist", "**/node_modules"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error", "no-var": "error" } },
  {
    files: ["crates/server/web/**"],
    languageOptions: { globals: globals.browser },
    rules: { "no-restricted-properties": ["error", ...markup] },
  },
  { ignores: ["crates/server/web/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
