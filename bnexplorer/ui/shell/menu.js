// A button that opens a list of commands.

import { h, icon } from "../web/dom.js"

export function menu(label, picture) {
  const list = h("div.menu", { popover: "auto", role: "menu", "aria-label": label, tabindex: -1, autofocus: "" })
  const button = h(
    "button.outlined",
    { "aria-haspopup": "menu", "aria-label": label },
    icon(picture),
    h("span.label", {}, label),
  )
  button.popoverTargetElement = list
  list.addEventListener("beforetoggle", () => {
    const { left, bottom } = button.getBoundingClientRect()
    Object.assign(list.style, {
      left: `${left}px`,
      top: `${bottom + 6}px`,
      maxHeight: `${innerHeight - bottom - 18}px`,
    })
  })
  list.addEventListener("keydown", (event) => {
    const items = [...list.querySelectorAll("[role=menuitem]")]
    const at = items.indexOf(event.target)
    const next = { ArrowDown: (at + 1) % items.length, ArrowUp: Math.max(at, 0) - 1 }[event.key]
    if (next === undefined) return
    event.preventDefault()
    items.at(next).focus()
  })
  const item = (title, description, act, symbol) => {
    const onclick = () => {
      list.hidePopover()
      act()
    }
    return h(
      "button",
      { role: "menuitem", "aria-label": title, onclick },
      h("strong", {}, symbol && icon(symbol), title),
      h("span.muted", {}, description),
    )
  }
  return { button, list, item }
}
