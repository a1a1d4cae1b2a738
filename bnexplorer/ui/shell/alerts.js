import { fill, h, iconButton, pageOf } from "../web/dom.js"
import { send, watch } from "../web/port.js"

/** @param {Mount<"alerts">} mount */
export function render({ port, el }) {
  const alert = (text, ...buttons) => h("div.alert", { role: "alert" }, h("span", {}, text), buttons)
  const command = (action, label) => h("button.outlined", { onclick: () => send(port, action) }, label)
  const [silence, said] = [h("div"), h("div")]
  const words = "Python is not answering, so this is only a picture. If the kernel is not busy, run the cell again."
  port.link.onSilence((isSilent) => fill(silence, isSilent && alert(words)))
  // A standalone page reconnects by itself, but a reload might cost another layout its state.
  port.link.onLost(() => {
    const reload = h("button.outlined", { onclick: () => location.reload() }, "Reload")
    if (!pageOf(el).hasAttribute("data-standalone"))
      fill(el, alert("The connection to the server was lost, so this page no longer answers.", reload))
  })
  fill(el, silence, said)
  watch(port, ({ notice, contradiction, canUndo }) => {
    fill(
      said,
      notice &&
        alert(
          notice,
          iconButton("close", "Dismiss", () => send(port, "dismiss")),
        ),
      contradiction && alert(contradiction, canUndo && command("undo", "Undo"), command("clear", "Clear all")),
    )
  })
}
