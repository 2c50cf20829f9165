// The tabs of the side panel.

import { find } from "../shared/dom.js";

/** Wires the tabs, and returns the way to open one by its panel's id. */
export function tabs() {
  const all = [...find("tabs").querySelectorAll("button")];
  /** @param {string} id */
  const open = (id) => {
    for (const tab of all) {
      const panel = find(tab.getAttribute("aria-controls") ?? "");
      Object.assign(tab, { ariaSelected: String(panel.id === id), tabIndex: panel.id === id ? 0 : -1 });
      panel.classList.toggle("open", panel.id === id);
    }
  };
  for (const tab of all) {
    tab.onclick = () => open(tab.getAttribute("aria-controls") ?? "");
    tab.onkeydown = (event) => {
      const [way, shown] = [{ ArrowLeft: -1, ArrowRight: 1 }[event.key], all.filter((one) => one.offsetParent)];
      if (!way) return;
      event.stopPropagation();
      const next = shown[(shown.indexOf(tab) + way + shown.length) % shown.length];
      next.click();
      next.focus();
    };
  }
  return open;
}

/** Whether a panel can be seen, and so is worth updating. @param {string} id */
export function isShown(id) {
  return find(id).offsetParent !== null;
}
