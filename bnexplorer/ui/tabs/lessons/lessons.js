import { h, refill } from "../../web/dom.js"
import { send, watch } from "../../web/port.js"

export const symbol = "M12 6c-2-2-5-2-9-2v14c4 0 7 0 9 2 2-2 5-2 9-2V4c-4 0-7 0-9 2zM12 6v14"

/** @param {Mount<"lessons">} mount */
export function render({ port, el }) {
  const entry = ({ name, title, summary }, at) =>
    h(
      "button.offer",
      { "aria-label": title, onclick: () => send(port, "start", { name }) },
      h("span.muted", {}, `${at + 1}`),
      h("strong", {}, title),
      h("small.muted", {}, summary),
    )
  watch(port, ({ lessons }) => {
    refill(
      el,
      h("h2", {}, "Lessons"),
      h("p.summary.muted", {}, "A few minutes each. Predict first, then see."),
      h("div.offers", {}, lessons.map(entry)),
      h("p.tip.muted", {}, "A lesson of your own is a text file, which Open takes."),
    )
  })
}
