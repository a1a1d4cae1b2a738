import { fill, h, iconButton } from "../web/dom.js"
import { send, watch } from "../web/port.js"

/** @param {Mount<"alerts">} mount */
export function render({ port, el }) {
  const alert = (text, ...buttons) => h("div.alert", { role: "alert" }, h("span", {}, text), buttons)
  const command = (action, label) => h("button.outlined", { onclick: () => send(port, action) }, label)
  // Otherwise a page without its server would look alive and ignore every click.
  port.link.onLost(() => {
    const reload = h("button.outlined", { onclick: () => location.reload() }, "Reload")
    fill(el, alert("The connection to the server was lost, so this page no longer answers.", reload))
  })
  watch(port, ({ notice, contradiction, canUndo }) => {
    fill(
      el,
      notice &&
        alert(
          notice,
          iconButton("close", "Dismiss", () => send(port, "dismiss")),
        ),
      contradiction && alert(contradiction, canUndo && command("undo", "Undo"), command("clear", "Clear all")),
    )
  })
}
