import { fill, h, meaning, refill, segments, send, watch } from "../dom.js"
import { arcArithmetic, nodeArithmetic } from "./arithmetic.js"
import { NumberFinding } from "./number.js"
import { independence, influence } from "./relations.js"
import { SoftEvidence } from "./soft.js"
import { probabilityTable } from "./table.js"

const LENSES = { table: "Table", messages: "Messages", independence: "Independence", influence: "Influence" }

export function render({ model, el }) {
  // The field and the sliders outlive each redraw, or typing or a drag would end with the first answer.
  const [above, number, soft, below] = [h("div"), new NumberFinding(model), new SoftEvidence(model), h("div")]
  fill(el, above, number.element, soft.element, below)
  watch(model, (shown) => {
    refill(
      above,
      h("h2", {}, shown.title),
      shown.summary && h("p.summary.muted", {}, shown.summary),
      shown.description && h("p", {}, shown.description),
      shown.states && beliefs(model, shown),
    )
    number.show(shown)
    soft.show(shown)
    refill(below, shown.ends ? arc(model, shown) : shown.states ? lens(model, shown) : tip())
  }, el)
}

function tip() {
  return h("p.tip.muted", {}, "Click a card’s title to see its table, its messages and what moves it.")
}

function lens(model, shown) {
  const views = {
    table: () => [
      probabilityTable(model, shown.view),
      shown.forced !== null && h("p.note.muted", {}, "While the node is forced, this table is not used."),
    ],
    messages: () => (shown.view ? nodeArithmetic(model, shown.view) : noMessages(model, shown)),
    independence: () => independence(model, shown.view),
    influence: () => (shown.impossible ? contradiction() : influence(model, shown.view)),
  }
  return [segments("View", LENSES, shown.lens, (lens) => send(model, "lens", { lens })), views[shown.lens]()]
}

function arc(model, shown) {
  const [parent, child] = shown.ends.map(([node, label]) => h("button.link", { onclick: () => send(model, "select", { node }) }, label))
  return [
    h("p.summary", {}, parent, " → ", child),
    shown.view ? arcArithmetic(shown.ends.map(([, label]) => label), shown.view) : noMessages(model, shown),
  ]
}

function contradiction() {
  return h("p.muted", {}, "There is nothing to show while the findings contradict each other.")
}

function noMessages(model, { impossible, cut }) {
  if (cut) return h("p.muted", {}, "The child is forced, so this arc is cut and carries no messages.")
  if (impossible) return contradiction()
  return [
    h("p.muted", {}, "Messages belong to loopy belief propagation. These beliefs are exact."),
    h("p", {}, h("button.outlined", { onclick: () => send(model, "loopy") }, "Switch to loopy BP")),
  ]
}

function beliefs(model, { name, states, ranges, observed, forced, weights, beliefs: columns }) {
  const row = (state, index) => {
    const mark = (selector, how, pressed, label, content) =>
      h(selector, {
        "aria-pressed": String(pressed),
        "aria-label": label,
        "data-key": `${how} ${index}`,
        title: label,
        onclick: (event) => send(model, "mark", { node: name, state, how: how ?? meaning(event) }),
      }, content)
    return h("tr", {},
      h("td", {}, mark("button.state", null, index === observed, `Observe ${state}`, h("span.clipped", {}, state, ranges[index] && h("small.muted", {}, ` ${ranges[index]}`)))),
      columns.map(({ texts }) => h("td.number", {}, texts[index])),
      h("td.marks", {},
        mark("button.out", "rule out", weights?.[index] === 0, `Rule out ${state}`, "not"),
        mark("button.force", "force", index === forced, `Force ${state}`, "do")))
  }
  return h("table.beliefs", { "aria-label": "Beliefs" },
    h("tr", {}, h("th", {}, "Belief"), columns.map(({ method }) => h("th.number", {}, method)), h("td.marks")),
    states.map(row))
}
