import { fill, h, iconButton, singly } from "../web/dom.js"
import { send, watch } from "../web/port.js"
import { filePicker } from "../web/files.js"
import { keepers } from "./keeper.js"
import { menu } from "./menu.js"

const RECENT_AT_FIRST = 3

/** @param {Mount<"opener">} mount */
export function render({ port, el }) {
  const { button, list, item } = menu("Open", "open")
  const picker = filePicker(port, "upload", "File to open")
  const [recent, account] = [h("div"), h("div")]

  async function showRecent(most = RECENT_AT_FIRST) {
    const keeper = keepers.get(port.link)
    if (!keeper) return
    const all = await keeper.shelf.list()
    const works = all.filter(({ listed }) => listed)
    const forget = async (gone) => {
      const question = "Edited networks that you have not saved will be lost. Forget them?"
      if (gone.some(({ edited }) => edited) && !confirm(question)) return
      await keeper.forget(gone.map(({ name }) => name))
      showRecent(most)
    }
    const entry = (work) => {
      const when = new Date(work.when).toLocaleString([], { dateStyle: "medium", timeStyle: "short" })
      const open = item(work.title, [when, work.summary].filter(Boolean).join(", "), () => keeper.open(work.name))
      open.setAttribute("aria-label", `Recent: ${work.title}`)
      return h(
        "div.work",
        {},
        open,
        iconButton(
          "close",
          `Forget ${work.title}`,
          singly(() => forget([work])),
        ),
      )
    }
    const more =
      works.length > most && h("button.link", { onclick: () => showRecent(Infinity) }, `Show all ${works.length}`)
    const forgetAll = h("button.link", { onclick: () => forget(all) }, "Forget all")
    const heading = h("div.heading.muted", {}, h("span", {}, "Recent work, in this browser"), more, forgetAll)
    fill(recent, works.length > 0 && heading, works.slice(0, most).map(entry))
    fill(
      account,
      keeper.account && item("Sign out", "And forget the work kept in this browser", () => keeper.signOut()),
    )
  }

  watch(port, ({ samples, limit, tables }) => {
    const accepted = `A network, ${tables ? "a table of cases, " : ""}counts, a scene or a lesson, up to ${limit / 1e6} MB`
    fill(
      list,
      item("Upload a file…", accepted, () => picker.click(), "upload"),
      item("New network", "Start from a blank page", () => send(port, "new"), "plus"),
      account,
      recent,
      samples.map(({ name, title, summary, group }, at) => [
        group !== samples[at - 1]?.group && h("div.heading.muted", {}, group),
        item(title, summary, () => send(port, "sample", { name })),
      ]),
    )
  })
  // The list is ready before the menu shows, so nothing moves under the pointer.
  button.addEventListener("click", async (event) => {
    if (list.matches(":popover-open")) return
    event.preventDefault()
    await showRecent()
    list.showPopover()
  })
  fill(el, button, list, picker)
}
