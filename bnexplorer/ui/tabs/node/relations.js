// The Independence and Influence views of the Node tab, as `relations.py` describes them.

import { choice, h, note, segments, singly } from "../../web/dom.js"
import { send } from "../../web/port.js"

const SOURCES = { influence: "Findings", entries: "Table entries" }
const UNFOLDED = 8

/**
 * @param {Port<"node">} port
 * @param {Shown["node"]["view"]} shown
 */
export function independence(port, { separated, blanket, choices, other, paths, setAside }) {
  const names = ({ count, nodes }, none) =>
    count
      ? h(
          "p.names",
          {},
          nodes.map(([node, label]) => nodeButton(port, node, label)),
          count > nodes.length && `and ${count - nodes.length} more`,
        )
      : note(none)
  const pair = choice("Other node", [[null, "Choose a node"], ...choices], other, (node) =>
    send(port, "pair", { node }),
  )
  const connected = paths.some(({ open }) => open)
  return [
    h("label.setting", {}, "Paths to", pair),
    setAside.length > 0 &&
      h(
        "p.note",
        {},
        `This leaves aside what is known of ${setAside.join(" and ")}, to show where that news can go. A known node itself cannot be moved.`,
      ),
    other === null
      ? [
          h("h3", {}, `D-separated from it (${separated.count})`),
          names(separated, "None. Given the findings, news from any other node could reach it."),
          separated.count > 0 && note("Given the findings, observing one of these faded nodes would tell it nothing."),
          h("h3", {}, `Markov blanket (${blanket.count})`),
          names(blanket, "None. The node has no arcs."),
          blanket.count > 0 &&
            note(
              "Its parents, its children and their other parents. Once they are known, no other node matters to it.",
            ),
        ]
      : [
          h(
            "p.verdict",
            {},
            h("strong", {}, connected ? "Connected." : "D-separated."),
            connected
              ? " News can pass along an open path."
              : paths.length
                ? " Every path is blocked."
                : " No path joins them.",
          ),
          paths.map(({ route, open, why }) => h("p.path", { class: open && "open" }, route, h("small.muted", {}, why))),
        ],
  ]
}

/**
 * @param {Port<"node">} port
 * @param {Shown["node"]} shown
 */
export function influence(port, { view, lens, states, watched, isPlain }) {
  const options = states.map((state, at) => [at, state])
  const state = h(
    "label.setting",
    {},
    "Belief in",
    choice("Belief in", options, watched, (state) => send(port, "state", { state })),
  )
  const download = h("p.buttons", {}, h("button.outlined", { onclick: () => send(port, "download") }, "Download all"))
  return [
    isPlain &&
      h(
        "div.spaced",
        {},
        segments("Influence of", SOURCES, lens, (lens) => send(port, "lens", { lens })),
      ),
    view
      ? (lens === "entries" ? ofEntries : ofFindings)(port, view, state, download)
      : h("p.muted", {}, "This needs exact beliefs, which this network or these findings do not allow here."),
  ]
}

/**
 * @param {Port<"node">} port
 * @param {Shown["node"]["view"]} view
 */
function ofFindings(port, { effects, information, uncertainty, now, more }, state, download) {
  const rows = information.map((it) => ranked(port, it))
  return [
    h("h3", {}, "How far each finding moved it"),
    effects.length
      ? [
          effects.map((it) => ranked(port, it)),
          note("The exact probability that moves when this finding alone is left out."),
        ]
      : note("There are no findings yet."),
    h("h3", {}, "What would tell most next"),
    rows.length
      ? [
          state,
          h(
            "div.tornado",
            { style: `--now: ${100 * now}%` },
            rows.slice(0, UNFOLDED),
            rows.length > UNFOLDED &&
              h(
                "details",
                { "data-key": "tornado" },
                h("summary", {}, `${rows.length - UNFOLDED} more`),
                rows.slice(UNFOLDED),
                more > 0 && note(`The download has ${more} more.`),
              ),
          ),
          note(
            `A bar spans the beliefs that a finding could bring, and the line is the belief now. Bits are mutual information, out of the ${uncertainty} bits still uncertain.`,
          ),
          download,
        ]
      : note("No further observation would tell it anything."),
  ]
}

/**
 * @param {Port<"node">} port
 * @param {Shown["node"]["view"]} view
 */
function ofEntries(port, { entries, goal, advice, canApply }, state, download) {
  const onchange = ({ target }) => send(port, "goal", { text: target.value })
  const row = (it) => ranked(port, it, () => send(port, "cell", { node: it.node, row: it.cell[0], column: it.cell[1] }))
  if (!entries.length) return [state, note("No entry of any table moves this belief.")]
  return [
    state,
    h(
      "label.setting",
      {},
      "Bring it to",
      h("input", { type: "text", value: goal, placeholder: "Such as 90%", "data-key": "goal", onchange }),
    ),
    advice && h("p.told", {}, advice),
    canApply &&
      h("p.buttons", {}, h("button.outlined", { onclick: singly(() => send(port, "apply")) }, "Make this change")),
    h("h3", {}, "Steepest slopes"),
    entries.map(row),
    note(
      "How fast the belief moves with the entry. The redder a card, the steeper its table. Click an entry to edit it.",
    ),
    download,
  ]
}

/** @param {Port<"node">} port */
export function ranked(port, { node, label, share, figure, start = 0, detail = "" }, onclick = null) {
  return h(
    "div.ranked",
    { style: `--start: ${100 * start}%; --share: ${100 * share}%` },
    onclick ? h("button.link", { onclick }, label) : nodeButton(port, node, label),
    h("span.number", {}, figure),
    h("i"),
    detail && h("small.muted", {}, detail),
  )
}

/** @param {Port<"node">} port */
function nodeButton(port, node, label) {
  return h("button.link", { onclick: () => send(port, "select", { node }) }, label)
}
