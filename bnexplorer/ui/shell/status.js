import { fill, h } from "../web/dom.js"
import { send, watch } from "../web/port.js"

/** @param {Mount<"status">} mount */
export function render({ port, el }) {
  const text = h("span.text.clipped", { role: "status" }, "Opening…")
  const working = h("span.working.muted.clipped")
  const legend = {
    news: h("span", {}, h("span.pi", {}, "π goes down"), h("span.lambda", {}, "λ goes up")),
    moral: h("span.moral", {}, "moral link"),
    fillIn: h("span.fill-in", {}, "fill-in"),
    error: h("span.range", {}, "2 standard errors"),
    exact: h("span.wedge", {}, "exact value"),
    baseline: h("span.tick", {}, "from the baseline"),
    best: h("span", {}, "★ best option"),
    temporal: h("span.temporal", {}, "from earlier slices"),
    arbitrary: h("span.arbitrary", {}, "either direction"),
    explanation: h("span", {}, "★ most probable"),
  }
  const hint = h("span.hint.muted.clipped", { hidden: true }, "Click a state to observe it")
  const clear = h("button", { hidden: true, onclick: () => send(port, "clear") })
  for (const key of Object.values(legend)) key.hidden = true
  watch(port, (shown) => {
    el.dataset.tone = shown.tone
    el.setAttribute("aria-busy", String(shown.busy !== ""))
    if (shown.busy && working.textContent !== `${shown.busy}…`) working.textContent = `${shown.busy}…`
    if (text.textContent !== shown.text) text.textContent = text.title = shown.text
    for (const [name, key] of Object.entries(legend)) key.hidden = !shown.legend[name]
    hint.hidden = shown.findings > 0 || !shown.hint
    clear.hidden = shown.findings === 0 || shown.tone === "impossible"
    clear.textContent =
      { 1: "Clear the finding", 2: "Clear both findings" }[shown.findings] ?? `Clear all ${shown.findings} findings`
  })
  fill(el, text, working, h("span.legend.muted", {}, Object.values(legend)), hint, clear)
}
