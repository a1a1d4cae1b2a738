import { fill, h, pageOf } from "../web/dom.js"
import { send } from "../web/port.js"
import { onDownloads } from "../web/files.js"
import { menu } from "./menu.js"

/** @param {Mount<"share">} mount */
export function render({ port, el }) {
  const { button, list, item } = menu("Share", "share")
  const picture = (suffix) => () => send(port, "picture", { suffix, theme: pageOf(el).dataset.theme })
  const link = item("Copy link", "The network, findings, settings and step", () => send(port, "link"))
  const commands = [
    link,
    item("Save scene", "The same as a file, which Open takes", () => send(port, "save")),
    item("Download SVG", "The whole network with its beliefs", picture(".svg")),
    item("Download PNG", "The same as a bitmap", picture(".png")),
    item("Download a report", "Picture, tables and sensitivities, to print", () => send(port, "report")),
  ]
  list.classList.add("narrow")
  button.addEventListener("click", () => {
    // The address of a notebook or of someone's own layout would not open the scene.
    link.hidden = !pageOf(el).hasAttribute("data-standalone")
    fill(list, commands)
  })

  onDownloads(port)
  port.onPost(async ({ fragment }) => {
    if (!fragment) return
    const address = `${location.href.split(/[?#]/)[0]}#${fragment}`
    const field = h("input", { readonly: true, value: address, "aria-label": "Link" })
    // Browsers keep the clipboard from pages that are not served securely.
    const copied = await navigator.clipboard?.writeText(address).then(
      () => true,
      () => false,
    )
    fill(list, h("div.link", {}, h("strong", {}, copied ? "Link copied" : "Copy this link"), field))
    list.showPopover()
    field.select()
  })
  fill(el, button, list)
}
