// Starts a standalone page on its link or its earlier work, keeps a copy, and outlives its server.

import { h, pageOf, storage } from "../web/dom.js"
import { send, watch } from "../web/port.js"
import { Shelf } from "./shelf.js"

const MILLISECONDS_FOR_OTHER_TABS = 150

/** By link, for the Open menu. */
export const keepers = new WeakMap()

/** @param {Mount<"keeper">} mount */
export function render({ port, el }) {
  watch(port, () => keepers.has(port.link) || keepers.set(port.link, new Keeper(port, pageOf(el))))
}

/** Each entry of the browser's history names its work, so a reload, Back and Forward all find it. */
class Keeper {
  shelf = new Shelf()
  /** The work that is shown, as {work, pieces}. */
  shown = null
  /** From the server's names for work to ours, where another tab has taken one over. */
  #renamed = new Map()
  #unsent = []
  #leaving = false

  /** @param {Port<"keeper">} port */
  constructor(port, page) {
    this.port = port
    this.page = page
    this.account = port.read("keeper").account
    const title = `bnexplorer ${location.pathname.replace(/\/(index\.html)?$/, "")} ${this.account?.[0] ?? ""}`
    this.tabs = new BroadcastChannel(title)
    this.tabs.addEventListener("message", ({ data }) => this.#hear(data))
    const opened = this.shelf.open(title, () => this.#leaving || this.#reload(null))
    const found = opened.then(() => this.#find())
    // The server's first model must not pass for the visitor's, or take their clicks.
    found.then((open) => page.classList.toggle("resuming", Boolean(open)))
    port.link.onReady(async () => {
      ;(await found)?.()
      this.shelf.prune()
    })
    port.onPost((message) => opened.then(() => this.#receive(message)))
    port.link.onLost(() => this.#reconnect())
    port.link.onRestart(() => this.#restart())
    addEventListener("popstate", async () => (await this.#findInEntry())?.())
    addEventListener("pageshow", ({ persisted }) => persisted && location.reload())
    addEventListener("beforeunload", (event) => this.#isAtRisk() && event.preventDefault())
  }

  async open(name) {
    const kept = await this.shelf.take(name)
    if (kept) this.#restore(kept)
  }

  async forget(names) {
    await this.shelf.forget(names)
    for (const name of names) this.tabs.postMessage({ forgotten: name })
  }

  async signOut() {
    const works = await this.shelf.list()
    const question = "Signing out forgets the networks that you have edited here. Sign out?"
    if (works.some(({ edited }) => edited) && !confirm(question)) return
    this.#leaving = true
    await this.forget(works.map(({ name }) => name))
    location.assign(this.account[1].split("/").at(-1))
  }

  /** A way to open what the page is to start on, unless that is the server's first model. */
  async #find() {
    if (history.state?.isBare) {
      history.replaceState(null, "")
      return null
    }
    const inEntry = await this.#findInEntry()
    if (inEntry) return inEntry
    // Release 0.1 kept an edited network here.
    const [key, session] = [`bnexplorer-work ${location.pathname}`, storage("sessionStorage")]
    const head = session?.getItem(key)
    if (head) return () => (session.removeItem(key), this.#restore({ work: { name: newName(), head }, pieces: {} }))
    const [latest] = await this.shelf.list()
    const isOurs = latest?.start === this.port.read("keeper").start
    return isOurs && !(await this.#isOpenElsewhere(latest.name)) ? () => this.open(latest.name) : null
  }

  async #findInEntry() {
    const { name, carried, unsent } = history.state ?? {}
    if (name && name === this.shown?.work.name) return null
    this.#unsent = unsent ?? []
    if (unsent) history.replaceState({ name }, "")
    const kept = carried ?? (name && (await this.shelf.take(name)))
    if (kept) return () => this.#restore(kept, kept.work.start)
    const fragment = location.hash.slice(1)
    return fragment.startsWith("scene=") ? () => send(this.port, "link", { fragment }) : null
  }

  #isOpenElsewhere(name) {
    this.tabs.postMessage({ asked: name })
    return new Promise((resolve) => {
      this.tabs.addEventListener("message", ({ data }) => data.held === name && resolve(true))
      setTimeout(resolve, MILLISECONDS_FOR_OTHER_TABS, false)
    })
  }

  #restore({ work: { name, head }, pieces }, start = null) {
    this.tabs.postMessage({ taken: name })
    // The server gets a name that it has not had, as it may know this one as work since renamed.
    const alias = newName()
    this.#renamed.set(alias, name)
    for (const [digest, text] of Object.entries(pieces)) send(this.port, "piece", { digest, text })
    send(this.port, "restore", { name: alias, head, start })
  }

  #hear({ asked, taken, forgotten }) {
    const shown = this.shown?.work
    if (asked && asked === shown?.name) this.tabs.postMessage({ held: asked })
    if (forgotten) this.shelf.distrust(forgotten)
    if (!taken) return
    const name = newName()
    for (const [theirs, ours] of this.#renamed) if (ours === taken) this.#renamed.set(theirs, name)
    this.shelf.distrust(taken)
    if (taken === shown?.name) this.#keep({ ...shown, name }, this.shown.pieces)
  }

  #receive({ work, fresh, back }) {
    if (back) {
      this.page.classList.remove("resuming")
      for (const message of this.#unsent.splice(0)) this.port.link.send(message)
      return
    }
    if (!this.#renamed.has(work.name)) this.#renamed.set(work.name, work.name)
    const pieces = Object.fromEntries(work.digests.map((it) => [it, fresh[it] ?? this.shown.pieces[it]]))
    this.#keep({ ...work, name: this.#renamed.get(work.name), when: Date.now() }, pieces)
  }

  #keep(work, pieces) {
    this.shown = { work, pieces }
    if (this.#leaving) return
    // Once the work is safe, any link that it began with is out of date.
    const address = this.shelf.put(work, pieces) ? location.pathname + location.search : location.href
    if (history.state?.name !== work.name) history.replaceState({ name: work.name }, "", address)
  }

  #isAtRisk() {
    const isUnsaved = [...this.shelf.unsaved.values()].some(({ work }) => work.listed)
    return !this.#leaving && (isUnsaved || this.port.read("keeper").atRisk)
  }

  async #reconnect() {
    if (this.#leaving || this.page.querySelector("dialog.lost")) return
    const words = h("p", { role: "alert" }, "The connection to the server was lost. Reconnecting…")
    const dialog = this.page.appendChild(h("dialog.lost", { closedby: "none" }, words))
    // This takes the focus, so whatever was being typed is committed, to be sent afterwards.
    const unsent = this.port.link.heldBack(() => dialog.showModal())
    await this.port.link.regained()
    this.#goOn(this.shown?.work.name ?? history.state?.name, unsent)
  }

  /** If the work that the page began on was itself stopped, it begins without. Open still has it. */
  #restart() {
    if (!this.page.classList.contains("resuming")) return this.#goOn(this.shown?.work.name ?? history.state?.name, [])
    this.#reload({ isBare: true }, !this.#isAtRisk())
  }

  #goOn(name, unsent) {
    const isOthersAtRisk = [...this.shelf.unsaved.values()].some(({ work }) => work.edited && work.name !== name)
    const isSafe = !(isOthersAtRisk || this.port.read("keeper").atRisk)
    this.#reload({ name, unsent, carried: this.shelf.unsaved.get(name) }, isSafe)
  }

  #reload(state, isSafe = true) {
    this.#leaving = isSafe
    history.replaceState(state, "")
    location.reload()
  }
}

function newName() {
  return crypto.getRandomValues(new Uint32Array(2)).join("-")
}
