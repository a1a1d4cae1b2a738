import { choice, fill, h, iconButton, note, onSlide, refill, segments, singly } from "../../web/dom.js"
import { send, watch } from "../../web/port.js"
import { lineChart } from "../../web/chart.js"
import { onDownloads } from "../../web/files.js"
import { Grid } from "./grid.js"
import { noisyForm } from "./noisy.js"

const KINDS = { Chance: "Chance", Decision: "Decision", Utility: "Utility" }
const TIMES = { true: "Each slice", false: "Once" }

export const symbol = "M4 20l1-5L16 4l4 4L9 19zM14 6l4 4"

/** @param {Mount<"edit">} mount */
export function render({ port, el }) {
  const [head, helper, curve, foot] = [h("div"), h("div"), h("div"), h("div")]
  const grid = new Grid(port)
  const range = h("input", { type: "range", min: 0, max: 1, step: 0.001, "aria-label": "The chosen entry" })
  const slider = h("div.entry", {}, range, curve)
  let shown = null
  const held = onSlide(range, (value, gesture) => {
    const [row, state] = shown.entry
    send(port, "slide", { node: shown.node, row, state, value, gesture })
  })
  const addNode = h("button.outlined", { onclick: () => send(port, "add_node") }, "Add a node")
  fill(el, h("div.top", {}, h("h2", {}, "Edit"), addNode), head, grid.element, slider, helper, foot)
  onDownloads(port)

  // A part is made anew only when what it shows changes, or it would lose what is being typed.
  const made = new Map()
  const part = (element, key, make) => {
    if (made.get(element) !== JSON.stringify(key)) refill(element, make())
    made.set(element, JSON.stringify(key))
  }
  watch(
    port,
    (next) => {
      shown = next
      const { table, entry, sweep, ...form } = shown
      const { node, states, parents, arc } = form
      part(head, form, () => (node ? nodeForm(port, shown) : arc ? arcForm(port, shown) : networkForm(port, shown)))
      grid.show(table, entry)
      part(
        helper,
        [node, states, table?.parents, shown.noisy],
        () => table && states.length > 1 && parents.length > 0 && noisyForm(port, shown),
      )
      part(
        foot,
        node,
        () =>
          node &&
          h(
            "p.tip",
            {},
            h("button.outlined.at-fault", { onclick: () => send(port, "remove_node", { node }) }, "Delete this node"),
          ),
      )
      const row = table?.rows.find(({ number }) => number === entry?.[0])
      slider.hidden = !(row && sweep)
      if (slider.hidden) return
      const [min, max] = [sweep.xs[0], sweep.xs.at(-1)]
      const step = 10 ** (Math.floor(Math.log10(max - min)) - 3)
      if (!held()) Object.assign(range, { min: Math.floor(min / step) * step, max, step, value: row.values[entry[1]] })
      refill(curve, sensitivity(port, shown, row))
    },
    el,
  )
}

/** It shows the model's text until the model has taken the new one. */
function field(label, value, changed, placeholder, help) {
  const onchange = ({ target }) => {
    changed(target.value)
    target.value = value
  }
  return h("input", { type: "text", value, placeholder, title: help, "aria-label": label, "data-key": label, onchange })
}

/** @param {Port<"edit">} port */
function about(port, text, subject) {
  const onchange = ({ target }) => send(port, "describe", { text: target.value, ...subject })
  return h(
    "label.setting.list",
    {},
    h("span", {}, "About"),
    h("textarea", { rows: text ? 4 : 1, "data-key": "about", onchange }, text),
  )
}

/**
 * @param {Port<"edit">} port
 * @param {Shown["edit"]} shown
 */
function networkForm(port, { title, description, formats, isEmpty, isDynamic }) {
  const add = (label, kind) => h("button.outlined", { onclick: () => send(port, "add_kind", { kind }) }, label)
  return [
    h(
      "label.setting",
      {},
      "Network",
      field("Name of the network", title, (name) => send(port, "name_network", { name })),
    ),
    about(port, description, {}),
    h(
      "ul.how",
      {},
      h("li", {}, "Double-click the background to add a node there."),
      h("li", {}, "Drag from the dot under a card to another card to draw an arc."),
      h("li", {}, "Click a title to edit the node, or an arc to remove it."),
    ),
    h(
      "details",
      { "data-key": "kinds" },
      h("summary", {}, "Decisions and time"),
      h(
        "p.buttons",
        {},
        add("Add a decision", "Decision"),
        add("Add a utility", "Utility"),
        !isDynamic && h("button.outlined", { onclick: singly(() => send(port, "over_time")) }, "Repeat over time"),
      ),
    ),
    !isEmpty && [
      h("h3", {}, "Download"),
      h(
        "p.buttons",
        {},
        Object.entries(formats).map(([suffix, label]) =>
          h("button.outlined", { title: suffix, onclick: () => send(port, "download", { suffix }) }, label),
        ),
      ),
      note(
        "Where a format cannot hold a name, other programs see a stand-in, such as a_b for “a b”. This app reads the original back.",
      ),
    ],
  ]
}

/**
 * @param {Port<"edit">} port
 * @param {Shown["edit"]} shown
 */
function arcForm(port, { arc: [parent, child], ends, description }) {
  return [
    h("p", {}, ends.join(" → ")),
    description !== null && about(port, description, { node: child, parent }),
    h(
      "p",
      {},
      h("button.outlined.at-fault", { onclick: () => send(port, "remove_arc", { parent, child }) }, "Remove this arc"),
    ),
    note("The child’s table is then averaged over the parent."),
  ]
}

/**
 * @param {Port<"edit">} port
 * @param {Shown["edit"]} shown
 */
function nodeForm(
  port,
  { node, name, nodeTitle, kind, weight, repeats, serves, states, parents, nodes, description, numbers },
) {
  const tell = (action, details) => send(port, action, { node, ...details })
  const stateRow = (state, at) =>
    h(
      "div.item",
      {},
      field(`State ${at + 1}`, state, (name) => tell("rename_state", { state, name })),
      iconButton(
        "close",
        `Remove the state ${state}`,
        singly(() => tell("remove_state", { state })),
        { disabled: states.length === 1 },
      ),
    )
  const parentRow = ([parent, label]) =>
    h(
      "div.item",
      {},
      h("span.clipped", {}, label),
      iconButton(
        "close",
        `Remove the arc from ${label}`,
        singly(() => send(port, "remove_arc", { parent, child: node })),
      ),
    )
  const candidates = nodes.filter(([name]) => name !== node && !parents.some(([parent]) => parent === name))
  const addParent = choice("Add a parent", [[null, "Add a parent…"], ...candidates], null, (parent) => {
    addParent.selectedIndex = 0
    if (parent !== null) send(port, "add_arc", { parent, child: node })
  })
  return [
    h(
      "label.setting",
      {},
      "Name",
      field("Name", name, (name) => tell("rename", { name })),
    ),
    h(
      "label.setting",
      {},
      "Title",
      field("Title", nodeTitle, (text) => tell("retitle", { text }), "The same"),
    ),
    about(port, description, { node }),
    kind &&
      h(
        "div.setting",
        {},
        "Kind",
        segments("Kind", KINDS, kind, (other) => other !== kind && tell("kind", { kind: other })),
      ),
    repeats !== null &&
      h(
        "div.setting",
        {},
        "Time",
        segments(
          "Time",
          TIMES,
          `${repeats}`,
          (it) => it !== `${repeats}` && tell("repeat", { repeats: it === "true" }),
        ),
      ),
    kind === "Utility" &&
      h(
        "label.setting",
        {},
        "Weight",
        field("Weight", `${weight}`, (text) => tell("weight", { text })),
      ),
    kind !== "Utility" &&
      h(
        "div.setting.list",
        {},
        h("span", {}, kind === "Decision" ? "Options" : "States"),
        h(
          "div",
          {},
          states.map(stateRow),
          h("button.link", { onclick: () => tell("add_state"), "data-key": "add state" }, "Add a state"),
        ),
      ),
    numbers !== null &&
      h(
        "label.setting",
        {},
        "Numbers",
        field(
          "Numbers",
          numbers,
          (text) => tell("numbers", { text }),
          `${states.length} values or ${states.length + 1} edges`,
          "What the states stand for, such as 0, 5, 10",
        ),
      ),
    (parents.length > 0 || candidates.length > 0) &&
      h(
        "div.setting.list",
        {},
        h("span", {}, kind === "Decision" ? "Knows" : "Parents"),
        h("div", {}, parents.map(parentRow), candidates.length > 0 && addParent),
      ),
    kind === "Decision" ? note("It also knows all that earlier decisions knew or chose.") : serves && note(serves),
  ]
}

/**
 * @param {Port<"edit">} port
 * @param {Shown["edit"]} shown
 */
function sensitivity(port, { states, entry, table, sweep: { xs, targets, target, lines, is_worth, flips } }, row) {
  const given = row.given.length ? ` | ${row.given.join(", ")}` : ""
  return [
    targets.length > 0 &&
      h(
        "label.setting",
        {},
        "Effect on",
        choice("Effect on", targets, target, (target) => send(port, "target", { target })),
      ),
    lines
      ? lineChart(port, {
          label: is_worth ? "Worth by the chosen entry" : "Belief by the chosen entry",
          percent: !is_worth,
          xs,
          ticks: [xs[0], xs.at(-1)].map((x) => [x, `${Number(x.toPrecision(4))}`]),
          xLabel: (table.isUtility ? `Utility of ${row.given.join(", ")}` : `P(${states[entry[1]]}${given})`).slice(
            0,
            44,
          ),
          marker: row.values[entry[1]],
          lines: lines.map((line, at) => ({ ...line, colour: `series-${at}` })),
        })
      : note("The curve needs exact beliefs, which these findings or this network do not allow."),
    flips && h("p.told", {}, flips),
  ]
}
