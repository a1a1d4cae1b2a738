// Sentences and tables of working, and lists of nodes to work on, as `tables.py` describes them.

import { choice, h, icon, singly } from "./dom.js"
import { send } from "./port.js"
import { pager } from "./table.js"

const LETTERS_IN_A_ROW = 50

/**
 * @param {Port<"steps" | "beliefs" | "node" | "evidence">} port
 * @param {Shown["steps"]["working"]} blocks
 */
export function working(port, blocks) {
  return blocks.map(({ text, table }, place) => {
    if (!table) return h("p.told", {}, text)
    const cells = (tag, texts) => texts.map((words, at) => h(at < table.keys ? tag : `${tag}.worked`, {}, words))
    const body = [
      h(
        "div.scroller",
        {},
        h(
          isCramped(table) ? "table.working.stacked" : "table.working",
          { "aria-label": table.title },
          h("tr", {}, cells("th", table.headings)),
          table.rows.map((row) => h(row.marked ? "tr.marked" : "tr", {}, cells("td", row.cells))),
        ),
      ),
      table.total > table.rows.length && pager(table, (number) => send(port, "turn", { place, number })),
    ]
    return table.folded
      ? h("details.factor", { "data-key": `working ${place}` }, h("summary", {}, table.title), body)
      : [h("h3.worked", {}, table.title), body]
  })
}

/** Then each row's arithmetic goes on a line of its own, under its states. */
function isCramped({ headings, keys, rows }) {
  const widths = headings.map((it, at) => Math.max(it.length, ...rows.map(({ cells }) => cells[at].length)))
  return keys > 0 && keys === headings.length - 1 && widths.reduce((sum, it) => sum + it + 1, 0) > LETTERS_IN_A_ROW
}

/** Each chosen node can be taken out, and a drop-down list adds one. */
export function nodeList(label, { chosen, others }, change) {
  const chip = ([node, title]) =>
    h(
      "button.chip",
      { "aria-label": `Take ${title} out of ${label.toLowerCase()}`, onclick: singly(() => change(node, false)) },
      h("span.clipped", {}, title),
      icon("close"),
    )
  const add = (node) => node !== null && change(node, true)
  return h(
    "div.chips",
    { role: "group", "aria-label": label },
    chosen.map(chip),
    others.length > 0 && choice(`Add to ${label.toLowerCase()}`, [[null, "Add…"], ...others], null, add),
  )
}
