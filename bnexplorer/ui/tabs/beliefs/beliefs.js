import { fill, h, meaning, note, refill } from "../../web/dom.js"
import { send, watch } from "../../web/port.js"
import { pager } from "../../web/table.js"
import { nodeList, working } from "../../web/working.js"

const SIGNS = { observed: "✓", forced: "do", "ruled out": "✕" }

export const symbol = "M4 6h16M4 12h9M4 18h13"

/** @param {Mount<"beliefs">} mount */
export function render({ port, el }) {
  const oninput = ({ target }) => send(port, "filter", { text: target.value })
  const [table, joint] = [h("div"), h("div")]
  fill(
    el,
    h("h2", {}, "Beliefs"),
    joint,
    h("input", { type: "search", placeholder: "Filter by node", "aria-label": "Filter by node", oninput }),
    table,
  )

  watch(
    port,
    (shown) => {
      const heading = (selector, column, label) => {
        const order = column === shown.sort && (shown.descending ? "descending" : "ascending")
        return h(
          selector,
          { scope: "col", "aria-sort": order },
          h("button.link", { "data-key": `sort ${column}`, onclick: () => send(port, "sort", { column }) }, label),
        )
      }
      const runFrom = (at) => {
        const end = shown.rows.findIndex(({ node }, later) => later > at && node !== shown.rows[at].node)
        return (end < 0 ? shown.rows.length : end) - at
      }
      const row = ({ node, title, state, share, belief, difference, mark }, at) =>
        h(
          "tr",
          {},
          node !== shown.rows[at - 1]?.node && h("th.wraps", { scope: "row", rowspan: runFrom(at) }, title),
          h(
            "td",
            {},
            h(
              "button.state",
              {
                "aria-pressed": String(mark !== null),
                "aria-label": `${title} = ${state}${mark ? `, ${mark}` : ""}`,
                "data-key": JSON.stringify([node, state]),
                "data-sign": SIGNS[mark],
                title: state,
                onclick: (event) => send(port, "mark", { node, state, how: meaning(event) }),
              },
              h("span.clipped", {}, state),
            ),
          ),
          h("td.number.shaded", { style: `--share: ${100 * share}%` }, belief),
          difference && h("td.number", {}, difference),
        )
      refill(
        joint,
        h(
          "details",
          { "data-key": "joint", open: shown.joint.chosen.length > 0 },
          h("summary", {}, "Joint table of several nodes"),
          nodeList("Joint", shown.joint, (node, wanted) => send(port, "joint", { node, wanted })),
          working(port, shown.working),
        ),
      )
      refill(
        table,
        note("Click a state or press Enter on it to observe it. With Shift, it is ruled out."),
        shown.total > shown.rows.length && pager(shown, (number) => send(port, "page", { number })),
        h(
          "table",
          { "aria-label": "All beliefs" },
          h(
            "tr",
            {},
            heading("th", "node", "Node"),
            h("th", { scope: "col" }, "State"),
            heading("th.number", "belief", shown.method),
            shown.compared && heading("th.number", "difference", shown.compared),
          ),
          shown.rows.map(row),
        ),
        shown.total === 0 && h("p.muted", {}, "No node has that in its name."),
      )
    },
    el,
  )
}
