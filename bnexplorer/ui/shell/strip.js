import { chosenTheme } from "../web/theme.js"

/** @param {Mount<"strip">} mount */
export function render({ port, el }) {
  el.classList.add("page")
  el.dataset.theme = chosenTheme()
  el.tabIndex = -1
  for (const name of port.link.names.slice(1)) port.mount(name, el)
}
