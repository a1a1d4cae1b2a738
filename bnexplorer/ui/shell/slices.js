import { h, refill } from "../web/dom.js"
import { send, watch } from "../web/port.js"

/** @param {Mount<"slices">} mount */
export function render({ port, el }) {
  const count = h("input", {
    type: "number",
    min: 1,
    "aria-label": "Number of slices",
    onchange: () => send(port, "count", { count: count.valueAsNumber || 0 }),
  })
  const unrolled = h("input", {
    type: "checkbox",
    onchange: () => send(port, "unroll", { unrolled: unrolled.checked }),
  })
  const scroller = h("div.scroller")
  el.append(scroller, h("div.side", {}, h("label", {}, count, "slices"), h("label", {}, unrolled, "Unrolled")))
  scroller.addEventListener("click", ({ target }) => {
    const { name, index } = target.closest("button")?.dataset ?? {}
    if (name) send(port, "cycle", { name, index: Number(index) })
    else if (index) send(port, "go", { index: Number(index) })
  })
  let last = null

  function draw(/** @type {Shown["slices"]} */ shown) {
    const { at, columns, rows } = shown
    if (!count.matches(":focus") || shown.count !== last?.count) count.value = shown.count
    unrolled.checked = shown.unrolled
    const cell = (tag, index, attributes, text) =>
      h(
        tag,
        { class: index === at && "now" },
        h("button", { "data-index": index, "data-key": attributes["aria-label"], ...attributes }, text),
      )
    const heading = (index) =>
      cell("th", index, { "aria-label": `Slice ${index}`, "aria-current": index === at }, `${index}`)
    const row = ({ node, title, cells }) =>
      h(
        "tr",
        {},
        h("th", { scope: "row", title }, h("span.clipped", {}, title)),
        cells.map((text, place) => {
          const label = `${title} in slice ${columns[place]}`
          const attributes = {
            "data-name": node,
            "aria-label": label,
            class: text && "seen",
            title: text || "Click to observe",
          }
          return cell("td", columns[place], attributes, h("span.clipped", {}, text))
        }),
      )
    refill(
      scroller,
      h(
        "table",
        { "aria-label": "Findings over time" },
        h("tr", {}, h("th", {}, "Slice"), columns.map(heading)),
        rows.map(row),
      ),
    )
    if (at !== last?.at) scroller.querySelector(".now").scrollIntoView({ block: "nearest", inline: "nearest" })
    last = shown
  }
  const show = () => (el.hidden = !port.read("slices"))
  port.link.onChange("slices", show)
  show()
  watch(port, draw, scroller)
}
