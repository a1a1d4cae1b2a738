import { announce, fill } from "./dom.js"
import { chosenTheme } from "./theme.js"

export function render({ model, el }) {
  el.classList.add("page")
  el.dataset.theme = chosenTheme()
  el.tabIndex = -1
  fill(el, model.get_child("views"))
  announce(model)
}
