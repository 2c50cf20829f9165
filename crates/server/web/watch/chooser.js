// The controls that choose a fight: the encounter, the seed, and a switch for each variant.

import { find, keyedList, make, say } from "../shared/dom.js";

/** @import { Catalogue, Choice, Variant } from "./api.js" */

/**
 * @param {(change: Partial<Choice>) => void} choose
 * @returns {(catalogue: Catalogue, choice: Choice) => void}
 */
export function chooser(choose) {
  const [encounter, seed, list] = [
    find("encounter", HTMLSelectElement),
    find("seed", HTMLInputElement),
    find("switches"),
  ];
  encounter.onchange = () => choose({ encounter: encounter.value, variants: [], gambits: [] });
  seed.onchange = () => choose({ seed: seed.value.trim() });
  find("next-seed").onclick = () => choose({ seed: /^\d+$/.test(seed.value) ? String(BigInt(seed.value) + 1n) : "1" });
  list.onchange = () =>
    choose({
      variants: [...list.querySelectorAll("input")].filter((input) => input.checked).map((input) => input.value),
    });

  const options = keyedList(
    encounter,
    (/** @type {string} */ name) => name,
    (name) => [make("option", { value: name }, name)],
  );
  const switches = keyedList(
    list,
    (/** @type {Variant & { on: boolean }} */ variant) => variant.name,
    ({ name }) => {
      const [input, note] = [make("input", { type: "checkbox", role: "switch", value: name }), make("small")];
      return [
        make("label", {}, input, make("b", {}, name), note),
        ({ on, about }) => {
          input.checked = on;
          say(note, about);
        },
      ];
    },
  );

  return (catalogue, choice) => {
    const variants = catalogue.encounters.find(({ name }) => name === choice.encounter)?.variants ?? [];
    options(catalogue.encounters.map(({ name }) => name));
    encounter.value = choice.encounter;
    seed.value = choice.seed;
    find("no-switches").hidden = variants.length > 0;
    // A variant that only combines others is what flipping those does.
    switches(
      variants
        .map((variant) => ({ ...variant, on: choice.variants.includes(variant.name) }))
        .filter((it) => it.on || !it.combination),
    );
  };
}
