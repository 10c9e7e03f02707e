// What every page has: one-key shortcuts, rows to move through, tabs, and widgets that light up on their picture.

export const all = (selector, root = document) => [...root.querySelectorAll(selector)];

export const isPlainKey = (event) =>
  !(event.ctrlKey || event.metaKey || event.altKey) &&
  !event.target.closest("textarea, dialog, input:not([type=radio])");

const isShown = (element) => element.checkVisibility();
const focusRow = (row) => (row?.querySelector("a") ?? row)?.focus();

/** Outlines a widget's row and its place on the picture; with no row, nothing. */
export function pointAt(row) {
  all(".pointer").forEach((pointer) => pointer.remove());
  all(".pointed").forEach((other) => other.classList.remove("pointed"));
  const size = row?.closest("[data-size]")?.dataset.size.split(" ");
  const shot = size && row.closest("[data-scope]").querySelector("figure:not([hidden]) .shot");
  if (!shot) return;
  const [left, top, right, bottom] = row.dataset.box.split(" ").map((side, at) => (100 * side) / size[at % 2]);
  const pointer = Object.assign(document.createElement("span"), { className: "pointer" });
  pointer.style.cssText = `left:${left}%;top:${top}%;width:${right - left}%;height:${bottom - top}%`;
  shot.append(pointer);
  row.classList.add("pointed");
  row.dispatchEvent(new Event("pointed", { bubbles: true }));
}

document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && event.target.name === "query") {
    event.target.form.requestSubmit();
  }
  if (event.key === "Escape" && !event.target.closest("dialog")) event.target.blur();
  if (!isPlainKey(event)) return;
  const row = event.target.closest("[data-row]");
  const rows = all("[data-row]").filter(isShown);
  const move = { j: 1, k: -1, ...(row && { ArrowDown: 1, ArrowUp: -1 }) }[event.key];
  if (move && rows.length) {
    event.preventDefault();
    return focusRow(rows[row ? rows.indexOf(row) + move : 0]);
  }
  const isMeant = (each) => each.dataset.key === event.key && [null, row].includes(each.closest("[data-row]"));
  const control = all("[data-key]").filter(isMeant).find(isShown);
  if (!control || event.repeat) return; // a key that is held must not triage a whole list
  event.preventDefault();
  control.matches("textarea, input:not([type=radio])") ? control.focus() : control.click();
});

document.addEventListener("click", (event) => {
  const name = event.target.closest("[data-tab]")?.dataset.tab;
  if (!name) return;
  all("[data-tab]").forEach((tab) => (tab.ariaPressed = tab.dataset.tab === name));
  all("[data-pane]").forEach((pane) => (pane.hidden = pane.dataset.pane !== name));
  document.dispatchEvent(new Event("tabchange"));
});

for (const type of ["pointerover", "focusin"]) {
  document.addEventListener(type, (event) => pointAt(event.target.closest("[data-box]")));
}

document.addEventListener("submit", (event) => {
  const words = event.target.dataset.busy;
  if (words) Object.assign(event.submitter, { textContent: words, disabled: true });
});

// Going back must not show a page from before a decision, or a button that is still busy.
addEventListener("pageshow", (event) => event.persisted && location.reload());

if (location.hash.startsWith("#f-")) {
  addEventListener("load", () => focusRow(document.getElementById(location.hash.slice(1))?.closest("[data-row]")));
}
