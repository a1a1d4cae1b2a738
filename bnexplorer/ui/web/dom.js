// Building elements. Strings become text nodes, so a name is never markup.

const CONTROLS = "button, input, select, summary"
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
  theme: "M20 14.5A8.5 8.5 0 0 1 9.5 4 8.5 8.5 0 1 0 20 14.5z",
}

/** h("td.number", {title: "..."}, "0.5"): an element with classes, attributes and children. */
export function h(selector, attributes = {}, ...children) {
  return build((tag) => document.createElement(tag), selector, attributes, children)
}

/** The same for the elements of a picture. */
function svg(selector, attributes = {}, ...children) {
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

/**
 * Like `fill`, but focus, scrolling and unfolding pass to the new element with the same key. A
 * focused control without a key passes it to the one in the same place.
 */
export function refill(element, ...children) {
  const all = (selector) => [...element.querySelectorAll(selector)]
  const focused = element.getRootNode().activeElement
  const place = all(CONTROLS).indexOf(focused)
  const before = new Map(all("[data-key]").map((old) => [old.dataset.key, [old.scrollLeft, old.scrollTop, old.open]]))
  fill(element, children)
  for (const child of all("[data-key]")) {
    const [left, top, open] = before.get(child.dataset.key) ?? []
    if (open !== undefined) child.open = open
    if (left || top) child.scrollTo(left, top)
  }
  if (place < 0) return
  const heirs = focused.dataset.key ? all("[data-key]") : [all(CONTROLS)[place]]
  const heir = heirs.find((it) => it?.localName === focused.localName && it.dataset.key === focused.dataset.key)
  heir?.focus({ preventScroll: true })
  heir?.select?.()
}

/** For a button whose place another takes, which the second half of a double click would press. */
export function singly(act) {
  return ({ detail }) => detail < 2 && act()
}

/** By its name, or by its own path. */
export function icon(name) {
  return svg("svg.symbol", { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: ICONS[name] ?? name }))
}

export function iconButton(name, label, onclick, attributes = {}) {
  return h("button.icon", { "aria-label": label, title: label, onclick, ...attributes }, icon(name))
}

/** Buttons of which one is pressed. `options` maps each value to its label. */
export function segments(label, options, chosen, choose) {
  return h(
    "div.segments",
    { role: "group", "aria-label": label },
    Object.entries(options).map(([value, text]) =>
      h(
        "button",
        { "aria-pressed": String(value === chosen), "data-key": `${label} ${value}`, onclick: () => choose(value) },
        text,
      ),
    ),
  )
}

/** A drop-down list of [value, label] pairs. */
export function choice(label, options, chosen, choose) {
  const onchange = ({ target }) => choose?.(options[target.selectedIndex][0])
  return h(
    "select",
    { "aria-label": label, "data-key": label, onchange },
    options.map(([value, text]) => h("option", { selected: value === chosen }, text)),
  )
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

export function note(...words) {
  return h("p.note.muted", {}, words)
}

/**
 * Browsers deny storage to sandboxed frames, and wherever site data is blocked.
 * @param {"localStorage" | "sessionStorage"} kind
 */
export function storage(kind) {
  try {
    return window[kind]
  } catch {
    return null
  }
}

export function styleSheet(text) {
  const sheet = new CSSStyleSheet()
  sheet.replaceSync(text)
  return sheet
}
