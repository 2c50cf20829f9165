// The controls that choose a fight: the encounter, the seed, and a switch for each variant.

import { byId, createElement, keyedList, onChange, setText } from "../shared/dom.js";

/** @import { Catalogue, Choice, Variant } from "./api.js" */

/**
 * Sets up the controls, and returns the function that updates them.
 * @param {(change: Partial<Choice>) => void} choose
 * @returns {(catalogue: Catalogue, choice: Choice) => void}
 */
export function fightPicker(choose) {
  const [encounter, seed, list] = [
    byId("encounter", HTMLSelectElement),
    byId("seed", HTMLInputElement),
    byId("switches"),
  ];
  encounter.onchange = () => choose({ encounter: encounter.value });
  seed.onchange = () => choose({ seed: seed.value.trim() });
  byId("next-seed").onclick = () => choose({ seed: /^\d+$/.test(seed.value) ? String(BigInt(seed.value) + 1n) : "1" });
  list.onchange = () =>
    choose({
      variants: [...list.querySelectorAll("input")].filter((input) => input.checked).map((input) => input.value),
    });

  const options = keyedList(
    encounter,
    (/** @type {string} */ name) => name,
    (name) => [createElement("option", { value: name }, name)],
  );
  const switches = keyedList(
    list,
    (/** @type {Variant & { on: boolean }} */ variant) => variant.name,
    ({ name }) => {
      const [input, note] = [
        createElement("input", { type: "checkbox", role: "switch", value: name }),
        createElement("small"),
      ];
      return [
        createElement("label", {}, input, createElement("b", {}, name), note),
        ({ on, about }) => {
          input.checked = on;
          setText(note, about);
        },
      ];
    },
  );

  // The field is written only when the seed changes, so that a fight that arrives does not undo what is being typed.
  const showSeed = onChange((/** @type {string} */ value) => (seed.value = value));

  return (catalogue, choice) => {
    const variants = catalogue.encounters.find(({ name }) => name === choice.encounter)?.variants ?? [];
    options(catalogue.encounters.map(({ name }) => name));
    encounter.value = choice.encounter;
    showSeed(choice.seed);
    byId("no-switches").hidden = variants.length > 0;
    // Hide a variant that only combines others, unless it is on: their own switches do the same.
    switches(
      variants
        .map((variant) => ({ ...variant, on: choice.variants.includes(variant.name) }))
        .filter((it) => it.on || !it.combination),
    );
  };
}
