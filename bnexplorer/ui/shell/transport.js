import { choice, fill, h, icon, iconButton, onSlide, pageOf, refill } from "../web/dom.js"
import { send, watch } from "../web/port.js"
import { onKeys } from "../web/keys.js"

/** @param {Mount<"transport">} mount */
export function render({ port, el }) {
  const command = (action, label, title) =>
    h("button", { "aria-label": label, title, onclick: () => send(port, action) }, icon(action), h("span", {}, label))
  const methods = h("div.segments", { role: "group", "aria-label": "Method" })
  const reset = iconButton("reset", "Reset", () => send(port, "reset"), { title: "Reset: go back to step 0" })
  const back = iconButton("back", "Back", () => send(port, "back"), { title: "Back (←)" })
  const step = command("step", "Step", "Take one step (→)")
  const run = command("run", "Run", "Run to the end")
  // One button for both, so that it keeps the keyboard's focus.
  const play = h("button.play", {
    title: "Play or pause (space)",
    onclick: () => send(port, playing ? "pause" : "play"),
  })
  const timeline = h("input", { type: "range", min: 0, "aria-label": "Timeline", title: "Timeline", hidden: true })
  const scrubbing = onSlide(timeline, (stop, gesture) => send(port, "scrub", { stop, gesture }))
  onKeys(port, el, { ArrowRight: () => step.click(), ArrowLeft: () => send(port, "back"), " ": () => play.click() })
  let playing = null
  let timer = null
  let lastTick = 0

  watch(port, (shown) => {
    const key = JSON.stringify([shown.method, shown.tooLarge, shown.methods.length])
    if (key !== methods.dataset.shown) refill(methods, methodButtons(port, shown))
    methods.dataset.shown = key
    reset.disabled = back.disabled = shown.atStart
    timeline.hidden = !shown.timeline
    if (shown.timeline && !scrubbing()) Object.assign(timeline, { max: shown.timeline.end, value: shown.timeline.at })
    if (playing !== shown.playing) {
      playing = shown.playing
      lastTick = performance.now()
      const label = playing ? "Pause" : "Play"
      play.setAttribute("aria-label", label)
      fill(play, icon(label.toLowerCase()), h("span", {}, label))
    }
    // Each step is asked for as the last is painted. That paces play, and stops it in a hidden tab.
    clearTimeout(timer)
    if (shown.frame !== null) {
      const tick = () => {
        lastTick = performance.now()
        send(port, "tick", { frame: shown.frame })
      }
      timer = setTimeout(() => requestAnimationFrame(tick), lastTick + 1000 / shown.pace - performance.now())
    }
  })
  port.link.onRemove(() => clearTimeout(timer))
  fill(el, methods, reset, back, step, play, run, timeline)
}

/**
 * The first two are one click away, and any others in a list beside them.
 * @param {Port<"transport">} port
 * @param {Shown["transport"]} shown
 */
function methodButtons(port, { methods: [exact, stepped, ...others], method: chosen, tooLarge }) {
  const choose = (method) => method && send(port, "method", { method })
  const button = (selector, /** @type {string[]} */ [name, label], title = "") =>
    h(
      selector,
      { "aria-pressed": String(name === chosen), "data-key": name, title, onclick: () => choose(name) },
      label,
    )
  const isListed = others.some(([name]) => name === chosen)
  const list = choice("Other methods", isListed ? others : [[null, "More"], ...others], chosen, (method) => {
    // Or the arrow keys, which now mean Step and Back, would go on choosing methods.
    if (list.matches(".clicked")) pageOf(list)?.focus({ preventScroll: true })
    choose(method)
  })
  list.onpointerdown = () => list.classList.add("clicked")
  list.classList.toggle("chosen", isListed)
  return [
    tooLarge
      ? button(
          "button.exact",
          [exact[0], "Settled"],
          `Too large for exact inference here, so ${stepped[1]} runs to its end after each change`,
        )
      : button("button.exact", exact),
    button("button.stepped", stepped),
    list,
  ]
}
