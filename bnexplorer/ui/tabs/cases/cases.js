import { choice, fill, h, note, refill, segments, singly } from "../../web/dom.js"
import { send, watch } from "../../web/port.js"
import { lineChart } from "../../web/chart.js"
import { readingFields } from "./reading.js"
import { Form, Replay, searchResults } from "./searching.js"
import { filePicker, onDownloads } from "../../web/files.js"

const STRUCTURES = {
  search: "Search for arcs",
  greedy: "Hill climbing",
  naive: "Naive Bayes",
  tan: "Tree-augmented",
  tree: "Chow-Liu tree",
  own: "This network’s tables",
  update: "Add to its tables",
}
const ORDERS = { mistakes: "Worst mistakes", surprises: "Most surprising" }
const UNIT_TICKS = [0, 0.5, 1].map((at) => [at, `${at}`])

export const symbol = "M4 5h16v14H4zM4 10h16M4 14.5h16M10 5v14"

/** @param {Mount<"cases">} mount */
export function render({ port, el }) {
  const [content, picker] = [h("div"), filePicker(port, "upload", "Table of cases")]
  const [form, replay] = [new Form(), new Replay(port)]
  let [chosen, awaited] = [null, null]
  fill(el, h("h2", {}, "Cases"), content, picker)
  onDownloads(port)
  const simulate = (selector) =>
    h(
      selector,
      { title: "Draw 5,000 synthetic cases from this network", onclick: singly(() => send(port, "simulate")) },
      "Simulate one",
    )

  watch(
    port,
    (shown) => {
      const { file, targets, target, progress, outcome } = shown
      if (shown.refusal) return refill(content, h("p.muted", {}, shown.refusal))
      if (!file) {
        return refill(
          content,
          h(
            "p.muted",
            {},
            "Score a table with this network, or learn a network from it. A row is a case, and a blank cell is a missing value.",
          ),
          h(
            "p.buttons",
            {},
            h("button.primary", { onclick: () => picker.click() }, "Load a table…"),
            simulate("button.outlined"),
          ),
          note(`CSV, xlsx, Parquet, ARFF or Netica’s cases, up to ${shown.limit / 1e6} MB.`),
        )
      }
      const act = (label, action, details, enabled = true) =>
        h(
          "button.outlined",
          { disabled: Boolean(progress) || !enabled, "data-key": label, onclick: () => send(port, action, details()) },
          label,
        )
      const source = [
        h(
          "p.summary",
          {},
          file,
          " ",
          h("button.link", { onclick: () => picker.click() }, "Change…"),
          " ",
          simulate("button.link"),
        ),
        shown.question && h("p.verdict.bad.note", { role: "note" }, shown.question),
        readingFields(port, shown.reading, shown.question),
      ]
      if (!targets) return refill(content, source)
      const structure = chosen ?? shown.form.structure
      const learn = () => {
        awaited = shown.search?.edition ?? 0
        return { structure: chosen ?? structure, fields: form.fields(shown.form) }
      }
      if (awaited !== null && (shown.search?.edition ?? awaited) !== awaited) {
        awaited = null
        if (!matchMedia("(prefers-reduced-motion: reduce)").matches) replay.play(shown.search.stops)
      }
      refill(
        content,
        source,
        h(
          "details",
          { "data-key": "matching" },
          h("summary", {}, shown.matched),
          shown.matching.map((words) => note(words)),
        ),
        h(
          "div.setting",
          {},
          "Target",
          choice("Target", [...targets.map((name) => [name, name]), ["", "No target"]], target, (target) =>
            send(port, "choose", { target }),
          ),
          act("Score", "score", () => ({}), shown.canScore),
        ),
        h(
          "div.setting",
          {},
          "Or learn",
          choice("Structure", Object.entries(STRUCTURES), structure, (it) => {
            chosen = it
            send(port, "choose", {})
          }),
          act("Learn", "learn", learn),
        ),
        !["own", "update"].includes(structure) && form.draw(port, shown.form, ["search", "greedy"].includes(structure)),
        progress
          ? note(
              `${progress[0]}… `,
              h("button.link", { onclick: () => send(port, "cancel"), "data-key": "cancel" }, "Cancel"),
              h("progress", { value: progress[1], "aria-label": progress[0] }),
            )
          : [shown.search && searchResults(port, shown.search, replay), outcome && results(port, shown)],
      )
    },
    el,
  )
}

/**
 * @param {Port<"cases">} port
 * @param {Shown["cases"]} shown
 */
function results(port, { outcome, stale, row: chosen }) {
  const { notes, target, coverage, figures, states, state, order, confusion, curves, losses, rows } = outcome
  const isJudged = Object.keys(figures ?? {}).length > 0
  const byMistakes = order === "mistakes" && isJudged
  const entry = ({ row, truth, best, chance, wrong, figure }) =>
    h(
      "tr",
      { class: row === chosen && "applies", onclick: () => send(port, "row", { row }) },
      h("td", {}, h("button.link", { "aria-label": `Case ${row + 1}`, "data-key": `row ${row}` }, `${row + 1}`)),
      !byMistakes && h("td.number", {}, figure),
      isJudged && h("td", { title: truth }, h("div.clipped", {}, truth), byMistakes && h("small.muted", {}, figure)),
      h("td", { title: best }, h("div.clipped", { class: wrong && "at-fault" }, best), h("small.muted", {}, chance)),
    )
  return [
    stale && h("p.verdict.note", {}, "The network has changed since these results."),
    notes.length === 1 && note(notes[0]),
    notes.length > 1 &&
      h(
        "details",
        { "data-key": "notes", open: true },
        h("summary", {}, notes[0]),
        notes.slice(1).map((words) => note(words)),
      ),
    target && [
      h(
        "div.figures",
        {},
        Object.entries(figures).map(([name, figure]) =>
          h("div", {}, h("strong", {}, figure), h("small.muted", {}, name)),
        ),
      ),
      coverage.map((words) => note(words)),
      confusion && confusionTable(states, confusion),
      curves && [
        h(
          "div.setting",
          {},
          "Curves for",
          choice(
            "Curves for",
            states.map((name) => [name, `${target} = ${name}`]),
            state,
            (state) => send(port, "choose", { state }),
          ),
        ),
        h(
          "div.pair",
          {},
          square(port, "ROC", ["False positives", "True positives"], curves.roc),
          square(port, "Calibration", ["Predicted", "Observed"], curves.calibration),
        ),
      ],
      losses.length > 0 &&
        lineChart(port, {
          label: "Held-out log loss by alpha",
          heading: "Held-out log loss against alpha",
          xs: losses.map(([alpha]) => Math.log10(alpha)),
          ticks: [-2, -1, 0, 1, 2, 3].map((power) => [power, `${Number((10 ** power).toPrecision(1))}`]),
          yText: "log loss",
          xText: (power) => `alpha ${Number((10 ** power).toPrecision(1))}`,
          lines: [{ values: losses.map(([, loss]) => loss), colour: "series-0" }],
        }),
      h("h3", {}, "Cases to look at"),
      isJudged && segments("Order", ORDERS, order, (order) => send(port, "choose", { order })),
      note(
        `Click a case to see it on the graph.${outcome.heldOut ? " This list and the download are of the network shown, which has learned from these cases." : ""}`,
      ),
      h(
        "table.cases",
        { "aria-label": "Cases" },
        h(
          "tr",
          {},
          h("th", {}, "Case"),
          !byMistakes && h("th.number", {}, "P(case)"),
          isJudged && h("th", {}, "True"),
          h("th", {}, "Predicted"),
        ),
        rows.map(entry),
      ),
      h("p.buttons", {}, h("button.outlined", { onclick: () => send(port, "download") }, "Download scores")),
    ],
  ]
}

/**
 * @param {Port<"cases">} port
 * @param {string} label
 * @param {string[]} axes
 * @param {number[][]} curve
 */
function square(port, label, [across, up], [xs, values, dots]) {
  return h(
    "div",
    {},
    lineChart(port, {
      label,
      heading: label,
      square: true,
      xText: (x) => `${across}: ${x.toFixed(3)}`,
      yText: up,
      xs,
      ticks: UNIT_TICKS,
      lines: [
        { xs: [0, 1], values: [0, 1], colour: "card-line", dashed: true },
        { values, colour: "series-0", dots },
      ],
    }),
    h("small.muted", {}, `${up} by ${across.toLowerCase()}`),
  )
}

function confusionTable(states, counts) {
  const name = (state) => h("div.name", { title: state }, state)
  const cell = (row) => (count) =>
    h(
      "td.number.shaded",
      { style: `--share: ${(100 * count) / (row.reduce((a, b) => a + b) || 1)}%` },
      count.toLocaleString("en", { maximumFractionDigits: 2 }),
    )
  return h(
    "div.scroller.spaced",
    { "data-key": "confusion" },
    h(
      "table",
      { "aria-label": "Confusion matrix" },
      h(
        "tr",
        {},
        h("th", {}, "True ↓ Best →"),
        states.map((state) => h("th.number", {}, name(state))),
      ),
      counts.map((row, at) => h("tr", {}, h("th", {}, name(states[at])), row.map(cell(row)))),
    ),
  )
}
