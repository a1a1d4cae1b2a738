// The overlay that lists what the pointer and the keys can do.

import { h, iconButton } from "../web/dom.js"
import { save } from "../web/files.js"

const POINTER = [
  ["Click a state", "Observe it, or retract that"],
  ["Shift-click a state", "Rule it out"],
  ["Alt-click a state", "Force it: do()"],
  ["Click a title", "Inspect the node"],
  ["Shift-click a second title", "Show the paths between the two"],
  ["Click an arc", "See its messages"],
  ["Drag; scroll", "Move a card or the view; zoom"],
]

/** @type {[string[], string][]} */
const KEYS = [
  [["→"], "Take one step"],
  [["←"], "Step back"],
  [["Space"], "Play or pause"],
  [["/"], "Find a node"],
  [["Esc"], "Select nothing"],
  [["Ctrl", "Z"], "Undo"],
  [["Ctrl", "Shift", "Z"], "Redo"],
  [["?"], "This help"],
]

export function helpDialog(licences) {
  const list = (heading, rows) =>
    h(
      "div",
      {},
      h("h3", {}, heading),
      h(
        "dl",
        {},
        rows.map(([how, what]) => [h("dt", {}, how), h("dd", {}, what)]),
      ),
    )
  const dialog = h(
    "dialog",
    { "aria-label": "Help", onclick: ({ target }) => target === dialog && dialog.close() },
    h(
      "div.sheet",
      {},
      h("h2", {}, "Using the explorer"),
      iconButton("close", "Close help", () => dialog.close()),
      list("Pointer", POINTER),
      list(
        "Keys",
        KEYS.map(([keys, what]) => [keys.map((key) => h("kbd", {}, key)), what]),
      ),
      h(
        "p.muted",
        {},
        "On a touch screen, rule out and force from the Node tab. By keyboard, set findings in the Beliefs tab.",
        licences && [
          " ",
          h("button.link", { onclick: () => save(new Blob([licences()]), "licences.txt") }, "Licences"),
        ],
      ),
    ),
  )
  return dialog
}
