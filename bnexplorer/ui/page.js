// The frame: places the parts.

import { announce, fill, h, icon, iconButton, send, watch } from "./dom.js"
import { helpDialog } from "./help.js"
import { onKeys } from "./keys.js"
import { themeButton } from "./theme.js"

const capital = (word) => word[0].toUpperCase() + word.slice(1)

export function render({ model, el }) {
  const title = h("h1.clipped")
  const rail = h("nav", { role: "tablist", "aria-orientation": "vertical", "aria-label": "Panels" })
  const panels = model.get_child("tabs").map((tab) => h("div", { role: "tabpanel" }, tab))
  const choose = (tab) => send(model, "tab", { tab })
  const widen = iconButton("widen", "Wide panel", () => widen.setAttribute("aria-pressed", side.classList.toggle("wide")), { class: "widen" })
  const side = h("aside", { hidden: true },
    h("div.corner", {}, widen, iconButton("close", "Close panel", () => choose("closed"))),
    panels)
  const lesson = h("section.lesson", { hidden: true, "aria-label": "Lesson" }, model.get_child("lesson"))
  const undo = iconButton("undo", "Undo last change", () => send(model, "undo"), { disabled: true })
  const redo = iconButton("redo", "Redo", () => send(model, "redo"), { disabled: true })
  const help = helpDialog()
  let shown = null

  fill(
    el,
    h("header", {},
      h("div", {}, model.get_child("opener"), model.get_child("share"), title),
      model.get_child("transport"),
      h("div.end", {}, undo, redo, iconButton("help", "Help", () => help.showModal()), themeButton(el))),
    lesson,
    h("main", {}, h("div.stage", {}, model.get_child("graph"))),
    side,
    rail,
    h("footer", {}, model.get_child("status"), h("div.alerts", {}, model.get_child("alerts"))),
    help,
    h("div", { hidden: true }, model.get_child("keeper")),
  )

  // A button that kept the focus after a click would take the space bar away from Play.
  el.tabIndex = -1
  el.addEventListener("mousedown", (event) => {
    if (!event.composedPath().some((part) => part.localName === "button")) return
    event.preventDefault()
    if (!help.open) el.focus({ preventScroll: true })
  })
  onKeys(model, el, {
    "Control+z": () => undo.click(),
    "Control+Shift+z": () => redo.click(),
    "Control+y": () => redo.click(),
    "?": () => help.showModal(),
  })

  function start({ tabs, standalone }) {
    fill(rail, tabs.map(({ name }) =>
      h("button", { role: "tab", title: capital(name), onclick: () => choose(name === shown.tab ? "closed" : name) },
        icon(name), capital(name))))
    el.toggleAttribute("data-standalone", standalone)
  }

  // A served page that came with an answer has missed nothing.
  if (!JSON.parse(model.shown)?.standalone) announce(model)
  watch(model, (next) => {
    if (!shown) start(next)
    const turned = next.tab !== shown?.tab
    shown = next
    title.textContent = title.title = shown.title
    undo.disabled = !shown.canUndo
    redo.disabled = !shown.canRedo
    lesson.hidden = !shown.inLesson
    side.hidden = shown.tab === "closed"
    shown.tabs.forEach(({ name, offered }, index) => {
      panels[index].hidden = name !== shown.tab
      rail.children[index].hidden = !offered
      rail.children[index].setAttribute("aria-selected", name === shown.tab)
    })
    if (turned) side.scrollTop = 0
  })
}
