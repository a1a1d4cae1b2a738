import { fill, h, meaning, note, refill, segments } from "../../web/dom.js"
import { send, watch } from "../../web/port.js"
import { arcArithmetic, nodeArithmetic } from "./arithmetic.js"
import { independence, influence, ranked } from "./relations.js"
import { NumberFinding, SoftEvidence } from "./findings.js"
import { onDownloads } from "../../web/files.js"
import { lineChart } from "../../web/chart.js"
import { probabilityTable } from "../../web/table.js"
import { working } from "../../web/working.js"

const LENSES = { table: "Table", messages: "Messages", independence: "Independence", influence: "Influence" }

export const symbol = "M4 5h16v14H4zM8 10h8M8 14h4"

/** @param {Mount<"node">} mount */
export function render({ port, el }) {
  // The field and the sliders outlive each redraw, or typing or a drag would end with the first answer.
  const [above, number, soft, below] = [h("div"), new NumberFinding(port), new SoftEvidence(port), h("div")]
  onDownloads(port)
  fill(el, above, number.element, soft.element, below)
  watch(
    port,
    (shown) => {
      refill(
        above,
        h("h2", {}, shown.title),
        shown.summary && h("p.summary.muted", {}, shown.summary),
        shown.description && h("p", {}, shown.description),
        shown.states && beliefs(port, shown),
        shown.history && history(port, shown.history),
      )
      number.show(shown)
      soft.show(shown.choice ? { ...shown, states: null } : shown)
      const view = shown.ends ? arc : shown.choice ? choosing : shown.states ? lens : tip
      refill(below, view(port, shown))
    },
    el,
  )
}

/**
 * @param {Port<"node">} port
 * @param {Shown["node"]["history"]} shown
 */
function history(port, { heading, xs, lines, at, isFiltered }) {
  const pick = (index) => send(port, "slice", { index })
  const ticks = [...new Set([0, xs.length >> 1, Math.max(xs.length - 1, 1)])].map((index) => [index, `${index}`])
  return [
    lineChart(port, {
      label: "Belief by slice",
      heading,
      percent: true,
      whole: true,
      xLabel: "slice",
      xs,
      ticks,
      lines,
      marker: at,
      pick,
    }),
    isFiltered && note("Filtered uses the findings so far. Smoothed, as on the cards, uses later ones too."),
  ]
}

/**
 * @param {Port<"node">} port
 * @param {Shown["node"]} shown
 */
function choosing(port, { impossible, choice: { table, working: blocks, information } }) {
  return [
    table && probabilityTable(port, table),
    impossible && contradiction(),
    h("div.spaced", {}, working(port, blocks)),
    information && [
      h("h3", {}, "Worth finding out first"),
      information.rows.length
        ? information.rows.map((row) => ranked(port, row))
        : note("Nothing more that could be seen would change this choice."),
      information.note && note(information.note),
    ],
  ]
}

function tip() {
  return h("p.tip.muted", {}, "Click a card’s title to see its table, its messages and what moves it.")
}

/**
 * @param {Port<"node">} port
 * @param {Shown["node"]} shown
 */
function lens(port, shown) {
  const views = {
    table: () => [
      probabilityTable(port, shown.view),
      shown.forced !== null && note("While the node is forced, this table is not used."),
    ],
    messages: () => (shown.view ? nodeArithmetic(port, shown.view) : noMessages(port, shown)),
    independence: () => independence(port, shown.view),
    influence: () => (shown.impossible ? contradiction() : influence(port, shown)),
  }
  const chosen = shown.lens === "entries" ? "influence" : shown.lens
  return [segments("View", LENSES, chosen, (lens) => send(port, "lens", { lens })), views[chosen]()]
}

/**
 * @param {Port<"node">} port
 * @param {Shown["node"]} shown
 */
function arc(port, shown) {
  const [parent, child] = shown.ends.map(([node, label]) =>
    h("button.link", { onclick: () => send(port, "select", { node }) }, label),
  )
  return [
    h("p.summary", {}, parent, " → ", child),
    shown.learned && h("p", {}, shown.learned.words),
    shown.learned?.takesRules &&
      h(
        "p.buttons",
        {},
        ["Require", "Forbid", "Reverse"].map((label) =>
          h(
            "button.outlined",
            {
              title: `${label} it in the next search`,
              onclick: () => send(port, "rule", { how: label.toLowerCase() }),
            },
            label,
          ),
        ),
      ),
    shown.view
      ? arcArithmetic(
          shown.ends.map(([, label]) => label),
          shown.view,
        )
      : noMessages(port, shown),
  ]
}

function contradiction() {
  return h("p.muted", {}, "There is nothing to show while the findings contradict each other.")
}

/**
 * @param {Port<"node">} port
 * @param {Shown["node"]} shown
 */
function noMessages(port, { impossible, cut, isIdle }) {
  if (isIdle)
    return h("p.muted", {}, "An arc into a decision says what is known then, and one into a utility what counts.")
  if (cut) return h("p.muted", {}, "The child is forced, so this arc is cut and carries no messages.")
  if (impossible) return contradiction()
  return [
    h("p.muted", {}, "These messages belong to loopy belief propagation."),
    h("p", {}, h("button.outlined", { onclick: () => send(port, "loopy") }, "Switch to loopy BP")),
  ]
}

/**
 * @param {Port<"node">} port
 * @param {Shown["node"]} shown
 */
function beliefs(port, { name, states, ranges, observed, forced, weights, beliefs: columns, choice }) {
  const row = (state, index) => {
    const mark = (selector, how, pressed, label, content) =>
      h(
        selector,
        {
          "aria-pressed": String(pressed),
          "aria-label": label,
          "data-key": `${how} ${index}`,
          title: label,
          onclick: (event) => send(port, "mark", { node: name, state, how: how ?? meaning(event) }),
        },
        content,
      )
    return h(
      "tr",
      {},
      h(
        "td",
        {},
        mark(
          "button.state",
          null,
          index === observed,
          `${choice ? "Take" : "Observe"} ${state}`,
          h("span.clipped", {}, state, ranges[index] && h("small.muted", {}, ` ${ranges[index]}`)),
        ),
      ),
      columns.map(({ texts }) => h("td.number", {}, texts[index])),
      h(
        "td.marks",
        {},
        mark("button.out", "rule out", weights?.[index] === 0, `Rule out ${state}`, "not"),
        !choice && mark("button.force", "force", index === forced, `Force ${state}`, "do"),
      ),
    )
  }
  return h(
    "table.beliefs",
    { "aria-label": "Beliefs" },
    h(
      "tr",
      {},
      h("th", {}, choice ? "Option" : "Belief"),
      columns.map(({ method }) => h("th.number", {}, method)),
      h("td.marks"),
    ),
    states.map(row),
  )
}
