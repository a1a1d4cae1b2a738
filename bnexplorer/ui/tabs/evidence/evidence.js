import { h, iconButton, note, refill, singly } from "../../web/dom.js"
import { send, watch } from "../../web/port.js"
import { nodeList, working } from "../../web/working.js"

const MOST_UNFOLDED = 12

export const symbol = "M4 13l5 5L20 6"

/** @param {Mount<"evidence">} mount */
export function render({ port, el }) {
  const entry = (finding) =>
    h(
      finding.atFault ? "li.at-fault" : "li",
      {},
      h("span", {}, finding.text),
      finding.atFault && h("small", {}, "at fault"),
      finding.default
        ? h("small.muted", {}, "default")
        : iconButton(
            "close",
            `Retract ${finding.node}`,
            singly(() => send(port, "retract", { node: finding.node })),
          ),
    )
  const pin = (label, pinned, enabled = true) =>
    h(
      "button.outlined",
      { "data-key": `pin ${pinned}`, disabled: !enabled, onclick: () => send(port, "pin", { pinned }) },
      label,
    )

  watch(
    port,
    ({ findings, probability, canPin, baseline, explain, explanation, explained, ...shown }) => {
      const onchange = ({ target }) => send(port, "explain", { explain: target.checked })
      refill(
        el,
        h("h2", {}, "Evidence"),
        findings.length
          ? h("ul", {}, findings.map(entry))
          : h(
              "p.muted",
              {},
              "No findings yet. Click a state on a card to observe it. Shift-click rules it out, and Alt-click forces it.",
            ),
        probability && h("p", {}, "P(evidence) = ", h("strong", {}, probability)),

        h("h3", {}, "Most probable explanation"),
        h(
          "label.check",
          {},
          h("input", { type: "checkbox", checked: explain, onchange, "data-key": "explain" }),
          "Mark it on the cards with ★",
        ),
        explain &&
          note(
            explanation
              ? `Together the marked states have probability ${explanation}, given the findings. No other combination has more.`
              : canPin
                ? "This needs exact inference, and the network is too large for that here."
                : "Contradictory findings have none.",
          ),

        explained.length > 0 &&
          h(
            "details",
            { "data-key": "explained", open: explained.length <= MOST_UNFOLDED },
            h("summary", {}, "Its states"),
            h(
              "table",
              { "aria-label": "Most probable states" },
              explained.map((cells) =>
                h(
                  "tr",
                  {},
                  cells.map((text) => h("td.wraps", {}, text)),
                ),
              ),
            ),
          ),

        h("h3", {}, "Baseline"),
        note(baseline?.text ?? "Pin the present beliefs, then change something to see what moves."),
        h(
          "p.buttons",
          {},
          baseline ? [pin("Pin again", true, canPin), pin("Unpin", false)] : pin("Pin these beliefs", true, canPin),
        ),
        baseline?.moves.length > 0 && moves(baseline.moves),
        scenarios(port, shown),
      )
    },
    el,
  )
}

/**
 * @param {Port<"evidence">} port
 * @param {Pick<Shown["evidence"], "scenarios" | "watched" | "working">} shown
 */
function scenarios(port, { scenarios: kept, watched, working: blocks }) {
  const field = h("input", {
    type: "text",
    placeholder: "Name",
    "aria-label": "Name of the scenario",
    "data-key": "name",
  })
  const keep = singly(() => send(port, "keep", { name: field.value }))
  field.onkeydown = (event) => event.key === "Enter" && keep(event)
  const row = (/** @type {any[]} */ [name, isShown]) =>
    h(
      "li",
      {},
      h(
        "span",
        {},
        h("button.link", { "data-key": `scenario ${name}`, onclick: () => send(port, "enter", { name }) }, name),
      ),
      isShown && h("small.muted", {}, "shown"),
      iconButton(
        "close",
        `Delete the scenario ${name}`,
        singly(() => send(port, "drop", { name })),
      ),
    )
  return [
    h("h3", {}, "Scenarios"),
    kept.length
      ? h("ul", {}, kept.map(row))
      : note("Keep the present findings under a name, to compare them with others."),
    h("p.naming", {}, field, h("button.outlined", { onclick: keep, "data-key": "keep" }, "Keep")),
    watched && nodeList("Compared", watched, (node, wanted) => send(port, "watch", { node, wanted })),
    working(port, blocks),
  ]
}

function moves(rows) {
  return h(
    "table.spaced",
    { "aria-label": "Largest moves" },
    h(
      "tr",
      {},
      h("th", {}, "Moved most"),
      ["Baseline", "Now", "Change"].map((text) => h("th.number", {}, text)),
    ),
    rows.map(({ label, then, now, change }) =>
      h(
        "tr",
        {},
        h("td.wraps", {}, label),
        [then, now, change].map((text) => h("td.number", {}, text)),
      ),
    ),
  )
}
