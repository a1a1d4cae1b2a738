import { fill, h, send, watch } from "../dom.js"
import { filePicker } from "./upload.js"
import { menu } from "./menu.js"

export function render({ model, el }) {
  const { button, list, item } = menu("Open", "open")
  const picker = filePicker(model, "upload", "File to open")

  watch(model, ({ samples, limit }) => {
    const accepted = `A network, a table of cases, counts, a scene or a lesson, up to ${limit / 1e6} MB`
    fill(
      list,
      item("Upload a file…", accepted, () => picker.click(), "upload"),
      item("New network", "Start from a blank page", () => send(model, "new"), "plus"),
      samples.map(({ name, title, summary, group }, at) => [
        group !== samples[at - 1]?.group && h("div.heading.muted", {}, group),
        item(title, summary, () => send(model, "sample", { name })),
      ]),
    )
  })
  fill(el, button, list, picker)
}
