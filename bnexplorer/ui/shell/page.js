// The frame: places the parts.

import { fill, h, icon, iconButton } from "../web/dom.js"
import { send, watch } from "../web/port.js"
import { helpDialog } from "./help.js"
import { onKeys } from "../web/keys.js"
import { themeButton } from "../web/theme.js"

const capital = (word) => word[0].toUpperCase() + word.slice(1)

/** @param {Mount<"page">} mount */
export function render({ port, el }) {
  const title = h("h1.clipped")
  const rail = h("nav", { role: "tablist", "aria-orientation": "vertical", "aria-label": "Panels" })
  const choose = (tab) => send(port, "tab", { tab })
  const widen = iconButton(
    "widen",
    "Wide panel",
    () => widen.setAttribute("aria-pressed", side.classList.toggle("wide")),
    { class: "widen" },
  )
  const side = h(
    "aside",
    { hidden: true },
    h(
      "div.corner",
      {},
      widen,
      iconButton("close", "Close panel", () => choose("closed")),
    ),
  )
  const lesson = h("section.lesson", { hidden: true, "aria-label": "Lesson" })
  const undo = iconButton("undo", "Undo last change", () => send(port, "undo"), { disabled: true })
  const redo = iconButton("redo", "Redo", () => send(port, "redo"), { disabled: true })
  const help = helpDialog(port.link.licences)
  const [menus, transport, stage] = [h("div"), h("div.middle"), h("div.stage")]
  const [footer, alerts, unseen] = [h("footer"), h("div.alerts"), h("div", { hidden: true })]
  const panels = new Map()
  let shown = null

  fill(
    el,
    h(
      "header",
      {},
      menus,
      transport,
      h(
        "div.end",
        {},
        undo,
        redo,
        iconButton("help", "Help", () => help.showModal()),
        themeButton(el),
      ),
    ),
    lesson,
    h("main", {}, stage),
    side,
    rail,
    footer,
    help,
    unseen,
  )
  const places = {
    opener: menus,
    share: menus,
    transport,
    lesson,
    graph: stage,
    slices: stage,
    status: footer,
    alerts,
    keeper: unseen,
  }
  for (const [name, place] of Object.entries(places)) port.mount(name, place)
  menus.append(title)
  footer.append(alerts)

  // A button that kept the focus after a click would take the space bar away from Play.
  el.tabIndex = -1
  el.addEventListener("mousedown", (event) => {
    if (!event.composedPath().some((part) => part instanceof HTMLButtonElement)) return
    event.preventDefault()
    if (!help.open) el.focus({ preventScroll: true })
  })
  onKeys(port, el, {
    "Control+z": () => undo.click(),
    "Control+Shift+z": () => redo.click(),
    "Control+y": () => redo.click(),
    "?": () => help.showModal(),
  })

  function start({ tabs, standalone }) {
    fill(
      rail,
      tabs.map(({ name }) =>
        h(
          "button",
          {
            role: "tab",
            title: capital(name),
            onclick: () => choose(name === shown.tab && side.offsetParent ? "closed" : name),
          },
          icon(port.link.parts[name].symbol ?? "open"),
          capital(name),
        ),
      ),
    )
    el.toggleAttribute("data-standalone", standalone)
    // Panel's page has none, and a phone would shrink a desktop's layout to fit.
    if (standalone)
      document.head.append(h("meta", { name: "viewport", content: "width=device-width, initial-scale=1" }))
  }

  watch(port, (next) => {
    if (!shown) start(next)
    const turned = next.tab !== shown?.tab
    shown = next
    title.textContent = title.title = shown.title
    undo.disabled = !shown.canUndo
    redo.disabled = !shown.canRedo
    lesson.hidden = !shown.inLesson
    el.classList.toggle("unasked", !shown.isChosen)
    side.hidden = shown.tab === "closed"
    shown.tabs.forEach(({ name, offered }, index) => {
      if (name === shown.tab && !panels.has(name)) {
        panels.set(name, side.appendChild(h("div", { role: "tabpanel" })))
        port.mount(name, panels.get(name))
      }
      panels.get(name)?.toggleAttribute("hidden", name !== shown.tab)
      rail.children[index].toggleAttribute("hidden", !offered)
      rail.children[index].setAttribute("aria-selected", name === shown.tab)
    })
    if (turned) side.scrollTop = 0
  })
}
