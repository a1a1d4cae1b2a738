import { fill, h } from "../web/dom.js"
import { send, watch } from "../web/port.js"
import { filePicker } from "../web/files.js"
import { menu } from "./menu.js"

/** @param {Mount<"opener">} mount */
export function render({ port, el }) {
  const { button, list, item } = menu("Open", "open")
  const picker = filePicker(port, "upload", "File to open")

  watch(port, ({ samples, limit }) => {
    const accepted = `A network, a table of cases, counts, a scene or a lesson, up to ${limit / 1e6} MB`
    fill(
      list,
      item("Upload a file…", accepted, () => picker.click(), "upload"),
      item("New network", "Start from a blank page", () => send(port, "new"), "plus"),
      samples.map(({ name, title, summary, group }, at) => [
        group !== samples[at - 1]?.group && h("div.heading.muted", {}, group),
        item(title, summary, () => send(port, "sample", { name })),
      ]),
    )
  })
  fill(el, button, list, picker)
}
