// Keyboard shortcuts. Inside a notebook or another layout they act only while the focus is ours.

import { pageOf } from "./dom.js"

/** `actions` maps keys such as "ArrowRight", "?" and "Control+z" to functions. */
export function onKeys(port, element, actions) {
  const listener = (event) => {
    const [page, path] = [pageOf(element), event.composedPath()]
    const act = actions[nameOf(event)]
    if (!act || !page || !(page.hasAttribute("data-standalone") || path.includes(page))) return
    if (path.some((part) => part.localName === "dialog" || part.matches?.(":popover-open")) || wants(path[0], event))
      return
    event.preventDefault()
    event.stopPropagation()
    act()
  }
  window.addEventListener("keydown", listener, true)
  port.link.onRemove(() => window.removeEventListener("keydown", listener, true))
}

function nameOf({ key = "", ctrlKey, metaKey, shiftKey, altKey }) {
  if (ctrlKey || metaKey) return `Control+${shiftKey ? "Shift+" : ""}${key.toLowerCase()}`
  return altKey ? "" : key
}

/** Whether the focused control has its own use for the key. */
function wants(control, { key }) {
  if (control.matches("textarea, input:not([type=range], [type=checkbox], [type=radio])")) return true
  if (key === " ") return control.matches("button, summary, select, [type=checkbox], [type=radio]")
  return key.startsWith("Arrow") && control.matches("select, [type=range], [type=radio]")
}
