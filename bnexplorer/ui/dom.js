// Building elements and talking to Python. Strings become text nodes, so a name is never markup.

const ICONS = {
  open: "M3 7v11a1 1 0 0 0 1 1h16a1 1 0 0 0 1-1V9a1 1 0 0 0-1-1h-8l-2-3H4a1 1 0 0 0-1 1z",
  upload: "M12 15V4M7 9l5-5 5 5M5 20h14",
  reset: "M4 4v6h6M4.5 10A8 8 0 1 1 5 16",
  step: "M6 5l9 7-9 7zM19 5v14",
  play: "M7 5l12 7-12 7z",
  pause: "M8 5v14M16 5v14",
  run: "M3 6l8 6-8 6zM13 6l8 6-8 6z",
  close: "M6 6l12 12M18 6L6 18",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  fit: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  previous: "M15 5l-7 7 7 7",
  next: "M9 5l7 7-7 7",
  widen: "M8 7l-5 5 5 5M16 7l5 5-5 5M3 12h18",
  back: "M18 5l-9 7 9 7zM5 5v14",
  undo: "M9 4L4 9l5 5M4 9h10a5.5 5.5 0 0 1 0 11h-3",
  redo: "M15 4l5 5-5 5M20 9H10a5.5 5.5 0 0 0 0 11h3",
  help: "M12 2.5a9.5 9.5 0 1 0 0 19 9.5 9.5 0 0 0 0-19zM9.2 9.5a2.9 2.9 0 1 1 4.3 2.5c-1 .6-1.5 1-1.5 2M12 17.2v.1",
  share: "M12 14V3M8 7l4-4 4 4M7 11H5v10h14V11h-2",
  search: "M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13zM15.5 15.5L21 21",
  node: "M4 5h16v14H4zM8 10h8M8 14h4",
  evidence: "M4 13l5 5L20 6",
  beliefs: "M4 6h16M4 12h9M4 18h13",
  convergence: "M3 4c2 0 2 16 5 16s2-12 5-12 2 6 4 6 2-2 4-2",
  counts: "M4 8h16M4 16h16M9 5v6M15 13v6",
  edit: "M4 20l1-5L16 4l4 4L9 19zM14 6l4 4",
  cases: "M4 5h16v14H4zM4 10h16M4 14.5h16M10 5v14",
  lessons: "M12 6c-2-2-5-2-9-2v14c4 0 7 0 9 2 2-2 5-2 9-2V4c-4 0-7 0-9 2zM12 6v14",
  theme: "M20 14.5A8.5 8.5 0 0 1 9.5 4 8.5 8.5 0 1 0 20 14.5z",
}

/** h("td.number", {title: "..."}, "0.5"): an element with classes, attributes and children. */
export function h(selector, attributes = {}, ...children) {
  return build((tag) => document.createElement(tag), selector, attributes, children)
}

/** The same for the elements of a picture. */
export function svg(selector, attributes = {}, ...children) {
  return build((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag), selector, attributes, children)
}

function build(create, selector, attributes, children) {
  const [tag, ...classes] = selector.split(".")
  const element = create(tag)
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value)
    else if (value !== false && value != null) element.setAttribute(name, value)
  }
  element.classList.add(...classes)
  return fill(element, children)
}

/** Replace the children, leaving out those that are false or empty. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean))
  return element
}

/** Like `fill`, but focus, scrolling and unfolding pass to the new element with the same key. */
export function refill(element, ...children) {
  const keyed = () => [...element.querySelectorAll("[data-key]")]
  const focused = element.getRootNode().activeElement?.dataset.key
  const before = new Map(keyed().map((old) => [old.dataset.key, [old.scrollLeft, old.scrollTop, old.open]]))
  fill(element, children)
  for (const child of keyed()) {
    const [left, top, open] = before.get(child.dataset.key) ?? []
    if (open !== undefined) child.open = open
    if (left || top) child.scrollTo(left, top)
    if (child.dataset.key !== focused) continue
    child.focus({ preventScroll: true })
    child.select?.()
  }
}

export function icon(name) {
  return svg("svg.symbol", { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: ICONS[name] }))
}

export function iconButton(name, label, onclick, attributes = {}) {
  return h("button.icon", { "aria-label": label, title: label, onclick, ...attributes }, icon(name))
}

/** Buttons of which one is pressed. `options` maps each value to its label. */
export function segments(label, options, chosen, choose) {
  return h("div.segments", { role: "group", "aria-label": label },
    Object.entries(options).map(([value, text]) =>
      h("button", { "aria-pressed": String(value === chosen), "data-key": `${label} ${value}`, onclick: () => choose(value) }, text)))
}

/** A drop-down list of [value, label] pairs. */
export function choice(label, options, chosen, choose) {
  const onchange = ({ target }) => choose?.(options[target.selectedIndex][0])
  return h("select", { "aria-label": label, "data-key": label, onchange },
    options.map(([value, text]) => h("option", { selected: value === chosen }, text)))
}

/** What a click on a state asks for. */
export function meaning({ shiftKey, altKey }) {
  return altKey ? "force" : shiftKey ? "rule out" : "observe"
}

/**
 * Makes a range report each move with a gesture that lasts for the drag, so that it is undone as one.
 * Returns whether it is held: answers lag behind a drag, and must not pull the thumb back.
 */
export function onSlide(range, moved) {
  let gesture = null
  range.addEventListener("pointerdown", () => (gesture = Math.random()))
  for (const end of ["pointerup", "pointercancel"]) range.addEventListener(end, () => (gesture = null))
  range.addEventListener("input", () => moved(range.valueAsNumber, gesture))
  return () => gesture !== null
}

/** The frame of the explorer that an element belongs to. */
export function pageOf(element) {
  while (element && !element.classList?.contains("page")) element = element.parentNode ?? element.host
  return element
}

/** Call the view's Python method `on_<action>`. */
export function send(model, action, details = {}) {
  model.send_msg({ action, ...details })
}

/** Tell Python that a frame is on screen, until it answers: the connection may not be open yet. */
export function announce(model, triesLeft = 10) {
  const timer = triesLeft && setTimeout(() => announce(model, triesLeft - 1), 1500)
  const stop = () => clearTimeout(timer)
  model.on("shown", stop)
  model.on("remove", stop)
  send(model, "mounted")
}

/**
 * Call `draw` with what the view's Python side shows, now and whenever that changes. If `draw`
 * replaces the controls in `element`, it waits while one is being pressed, chosen from or typed in.
 */
export function watch(model, draw, element = null) {
  let [inUse, waiting] = [null, false]
  const redraw = () => {
    waiting = inUse !== null
    const shown = !waiting && JSON.parse(model.shown)
    if (shown) draw(shown)
  }
  const release = (...uses) => () => {
    // After the click or change that this event leads to.
    if (!uses.includes(inUse)) return
    inUse = "released"
    setTimeout(() => {
      if (inUse !== "released") return
      inUse = null
      if (waiting) redraw()
    })
  }
  element?.addEventListener("pointerdown", ({ target }) => {
    if (!target.matches("input")) inUse = target.closest("select") ? "edit" : "press"
    for (const end of ["pointerup", "pointercancel"]) window.addEventListener(end, release("press"), { once: true })
  })
  element?.addEventListener("input", ({ target }) => ["number", "text"].includes(target.type) && (inUse = "edit"))
  for (const end of ["change", "focusout"]) element?.addEventListener(end, release("edit"))
  model.on("shown", redraw)
  redraw()
}
