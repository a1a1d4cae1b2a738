// One page of a node's table, as `tables.py` describes it.

import { choice, h, iconButton } from "./dom.js"
import { send } from "./port.js"

export function probabilityTable(port, table) {
  const { node, parents, rows } = table
  return [
    h("h3", {}, tableTitle(table)),
    table.long && filters(port, table),
    h(
      "div.scroller",
      { "data-key": `table ${node}` },
      h(
        table.isUtility ? "table.unshaded" : "table",
        { "aria-label": table.isUtility ? "Utility table" : "Probability table" },
        parents.length ? conditional(table) : prior(table),
      ),
    ),
    rows.some((row) => row.applies) && h("p.note.muted", {}, "Marked rows agree with the findings."),
  ]
}

export function tableTitle({ title, parents, isUtility }) {
  const given = parents.map((parent) => parent.title).join(", ")
  return isUtility ? title : `P(${title}${given && ` | ${given}`})`
}

function prior({ states, rows: [row] }) {
  return states.map((state, index) => h("tr", {}, name("th", state), cell(row, index)))
}

function conditional({ states, parents, rows }) {
  return [
    h(
      "tr",
      {},
      parents.map((parent) => name("th.parent", parent.title)),
      states.map((state) => name("th.number", state)),
    ),
    rows.map((row) =>
      h(
        row.applies ? "tr.applies" : "tr",
        {},
        row.given.map((state) => name("td", state)),
        states.map((_, index) => cell(row, index)),
      ),
    ),
  ]
}

function name(selector, text) {
  return h(selector, { title: text }, h("div.name", {}, text))
}

function cell({ values, texts }, index) {
  const style = `--share: ${(100 * values[index]).toFixed(1)}%`
  return h("td.number.shaded", { style, title: values[index] || texts[index] }, texts[index])
}

/**
 * A choice of state for each parent, and buttons that turn the page.
 * @param {Port<"node" | "edit">} port
 * @param {Shown["edit"]["table"]} table
 */
export function filters(port, table) {
  const { node, parents } = table
  const given = parents.map((parent) => parent.given)
  const turn = (number, states = given) => send(port, "page", { node, number, given: states })
  const choices = parents.map((parent, axis) => {
    const options = [[null, "any state"], ...parent.states.map((state, at) => [at, state])]
    const select = choice(parent.title, options, parent.given, (state) => turn(0, given.with(axis, state)))
    return [h("span.clipped", { title: parent.title }, parent.title), select]
  })
  return [h("div.filters", {}, choices), pager(table, turn)]
}

export function pager({ rows, page, first, total }, turn) {
  const last = first + rows.length
  const [from, to, all] = [first + 1, last, total].map((count) => count.toLocaleString("en"))
  return h(
    "div.pager",
    {},
    h("span.muted", {}, `Rows ${from} to ${to} of ${all}`),
    iconButton("previous", "Previous rows", () => turn(page - 1), { disabled: first === 0, "data-key": "previous" }),
    iconButton("next", "Next rows", () => turn(page + 1), { disabled: last === total, "data-key": "next" }),
  )
}
