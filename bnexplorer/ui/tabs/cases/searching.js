import { choice, h, iconButton, note } from "../../web/dom.js"
import { send } from "../../web/port.js"
import { lineChart } from "../../web/chart.js"

const SCORES = [
  ["bic", "BIC"],
  ["bdeu", "BDeu"],
]
const CHANGES = [
  ["new", "decision"],
  ["reversed", "temporal"],
  ["missing", "danger"],
]
const REPLAY_MS = 1500

/** The options of learning. What is typed is read when Learn is pressed, so it needs no Enter. */
export class Form {
  /** @type {Record<string, string>} */
  typed = {}

  /** @param {Shown["cases"]["form"]} form */
  fields({ score, most, bins }) {
    return { score, most, bins: bins[0][1], ...this.typed }
  }

  /**
   * @param {Port<"cases">} port
   * @param {Shown["cases"]["form"]} form
   * @param {boolean} searches
   */
  draw(port, form, searches) {
    const field = (key, label, value, placeholder) =>
      h(
        "label.setting",
        {},
        h("span.clipped", { title: label }, label),
        h("input", {
          type: "text",
          value: this.typed[key] ?? value,
          placeholder,
          "data-key": key,
          oninput: ({ target }) => (this.typed[key] = target.value),
        }),
      )
    const rule = ({ words, arc: [parent, child] }) =>
      h(
        "div.rule",
        {},
        h("span", {}, words),
        iconButton("close", `Drop the rule ${words}`, () => send(port, "free", { parent, child })),
      )
    return [
      h(
        "details",
        { "data-key": "learning" },
        h("summary", {}, "Options for learning"),
        searches && [
          h(
            "label.setting",
            {},
            "Measure",
            choice("Measure", SCORES, this.fields(form).score, (score) => (this.typed.score = score)),
          ),
          field("most", "Parents", form.most, "At most; empty for any number"),
        ],
        form.bins.map(([name, rule]) =>
          name ? field(`bins ${name}`, name, rule, "As above") : field("bins", "Bins", rule, "5"),
        ),
        note("Bins are a count, width:5 for equal widths, mdl to go by the target, or edges such as 1.5, 3."),
      ),
      searches && [form.rules.map(rule), form.pending && note("Press Learn to search with these rules.")],
    ]
  }
}

/** Plays a search's steps on the graph. Any pick on the chart ends it. */
export class Replay {
  timer = 0

  /** @param {Port<"cases">} port */
  constructor(port) {
    this.port = port
    port.link.onRemove(() => clearTimeout(this.timer))
  }

  /** @param {number[]} stops */
  play(stops, at = 0) {
    this.show(stops, stops[at])
    if (at + 1 < stops.length)
      this.timer = window.setTimeout(() => this.play(stops, at + 1), Math.min(REPLAY_MS / stops.length, 200))
  }

  show(stops, step) {
    clearTimeout(this.timer)
    send(this.port, "replay", { step: step === stops.at(-1) ? null : step })
  }
}

/**
 * @param {Port<"cases">} port
 * @param {Shown["cases"]["search"]} search
 * @param {Replay} replay
 */
export function searchResults(port, { name, stops, scores, at, comparison, compares, isSure }, replay) {
  const change = ([word, tone], place) =>
    h("span", { style: compares && `color: var(--${tone})` }, `${place ? ", " : ""}${comparison[place]} ${word}`)
  return [
    stops?.length > 1 &&
      lineChart(port, {
        label: "Score by step",
        heading: `${name} gained`,
        xLabel: "step",
        xs: stops,
        ticks: [0, stops.at(-1)].map((step) => [step, `${step}`]),
        yText: "gained",
        lines: [{ values: scores, colour: "series-0" }],
        marker: at,
        pick: (step) => replay.show(stops, step),
      }),
    h(
      "p.buttons",
      {},
      stops?.length > 1 && h("button.outlined", { "data-key": "replay", onclick: () => replay.play(stops) }, "Replay"),
      !isSure && h("button.outlined", { "data-key": "sure", onclick: () => send(port, "resample") }, "How sure?"),
    ),
    isSure && note("The wider an arc, the more resamples of the table have it. Click one for its figures."),
    comparison &&
      h(
        "label.compare",
        {},
        h("input", {
          type: "checkbox",
          checked: compares,
          "data-key": "compare",
          onchange: ({ target }) => send(port, "compare", { compares: target.checked }),
        }),
        h("span", {}, "Compare with the network before: ", CHANGES.map(change)),
      ),
  ]
}
