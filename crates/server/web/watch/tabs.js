// The tabs of the side panel.

import { byId } from "../shared/dom.js";

/** Sets up the tabs, and returns a function that opens one by the id of its panel. */
export function tabs() {
  const all = [...byId("tabs").querySelectorAll("button")];
  /** @param {string} id */
  const open = (id) => {
    for (const tab of all) {
      const panel = byId(tab.getAttribute("aria-controls") ?? "");
      Object.assign(tab, { ariaSelected: String(panel.id === id), tabIndex: panel.id === id ? 0 : -1 });
      panel.classList.toggle("open", panel.id === id);
    }
  };
  for (const tab of all) {
    tab.onclick = () => open(tab.getAttribute("aria-controls") ?? "");
    tab.onkeydown = (event) => {
      const [direction, shown] = [{ ArrowLeft: -1, ArrowRight: 1 }[event.key], all.filter((one) => one.offsetParent)];
      if (!direction) return;
      event.stopPropagation();
      const next = shown[(shown.indexOf(tab) + direction + shown.length) % shown.length];
      next.click();
      next.focus();
    };
  }
  return open;
}

/** Whether a panel can be seen, and so is worth updating. @param {string} id */
export function isShown(id) {
  return byId(id).offsetParent !== null;
}
