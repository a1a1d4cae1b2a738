// The Independence and Influence views of the Node tab, as `relations.py` describes them.

import { choice, h, note } from "../../web/dom.js"
import { send } from "../../web/port.js"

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
 * @param {Shown["node"]["view"]} shown
 */
export function influence(port, shown) {
  if (!shown) return h("p.muted", {}, "This needs exact inference, and the network is too large for that here.")
  const row = (it) => ranked(port, it)
  return [
    h("h3", {}, "How far each finding moved it"),
    shown.effects.length
      ? [shown.effects.map(row), note("The exact probability that moves when this finding alone is left out.")]
      : note("There are no findings yet."),
    h("h3", {}, "What would tell most next"),
    shown.information.length
      ? [shown.information.map(row), note(`Mutual information, out of the ${shown.uncertainty} bits still uncertain.`)]
      : note("No further observation would tell it anything."),
  ]
}

/** @param {Port<"node">} port */
export function ranked(port, { node, label, share, figure, detail = "" }) {
  return h(
    "div.ranked",
    { style: `--share: ${100 * share}%` },
    nodeButton(port, node, label),
    h("span.number", {}, figure),
    h("i"),
    detail && h("small.muted", {}, detail),
  )
}

/** @param {Port<"node">} port */
function nodeButton(port, node, label) {
  return h("button.link", { onclick: () => send(port, "select", { node }) }, label)
}
