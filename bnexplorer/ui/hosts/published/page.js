// The scripts' link to Python in a web worker. Until that is up, the page shows a prepared answer.

import { fill, h } from "../../web/dom.js"
import { Port } from "../../web/port.js"
import { embed, standalonePlot } from "../plot.js"

const MILLISECONDS_UNNOTICED = 1500

export function renderer(parts, sheets) {
  return () => {
    const { names, shown, plot, start, worker, addresses } = JSON.parse(document.getElementById("opening").textContent)
    const events = new EventTarget()
    const on = (name) => (hear) => events.addEventListener(name, (/** @type {any} */ { detail }) => hear(detail))
    const tell = (name, detail) => events.dispatchEvent(new CustomEvent(name, { detail }))
    const python = new Python(worker, tell, (changes) => {
      const channels = Object.keys(changes).filter((it) => changes[it] !== shown[it])
      Object.assign(shown, changes)
      for (const channel of channels) tell(`shown ${channel}`)
    })
    /** @type {Link} */
    const link = {
      names,
      parts,
      sheets,
      read: (channel) => shown[channel] ?? "null",
      send: (message) => python.send(message),
      onChange: (channel, hear) => on(`shown ${channel}`)(hear),
      onPost: on("post"),
      onRestart: on("restart"),
      onReady: (hear) => setTimeout(hear),
      // There is no connection to lose.
      onRemove: () => {},
      onLost: () => {},
      onSilence: () => {},
      heldBack: () => [],
      regained: async () => {},
      licences: () => document.getElementById("licences").textContent,
      embed,
      plot: () => standalonePlot(plot, h("div", { style: "flex: 1; min-width: 0" })),
    }
    new Port("page", link).mount(names[0], document.getElementById("app"))
    python.start(addresses, start).catch((error) => python.fail(error))
  }
}

/** Messages wait here while it works. To stop it is to start the page again, on the kept work. */
class Python {
  #waiting = []
  #isIdle = false
  #timer = null
  #line = document.getElementById("progress")

  constructor(source, tell, show) {
    this.tell = tell
    // From a file on disk, a module worker starts only from such an address.
    this.worker = new Worker(`data:text/javascript,${encodeURIComponent(source)}`, { type: "module" })
    this.worker.onerror = ({ message }) => this.fail(message ?? "this browser is too old")
    this.worker.onmessage = ({ data }) => {
      const { shown, post, idle, failed } = JSON.parse(data)
      if (shown) show(shown)
      if (post) tell("post", post)
      if (failed) this.fail(failed)
      if (idle) this.#rest()
    }
  }

  async start(addresses, start) {
    this.#say("Starting the engine. Your clicks are kept.", h("progress"))
    if (document.readyState === "loading")
      await new Promise((resolve) => addEventListener("DOMContentLoaded", resolve, { once: true }))
    const fetched = Object.entries(addresses).map(async ([name, address]) => [name, await asset(name, address)])
    this.worker.postMessage({ assets: Object.fromEntries(await Promise.all(fetched)), start })
  }

  send(message) {
    this.#waiting.push(message)
    queueMicrotask(() => this.#hand())
  }

  fail(cause) {
    clearTimeout(this.#timer)
    this.#isIdle = false
    this.#say(`The engine has stopped, so this is only a picture. ${cause}`, this.#restarter("Start again"))
  }

  #hand() {
    if (!this.#isIdle || !this.#waiting.length) return
    this.#isIdle = false
    this.worker.postMessage({ messages: JSON.stringify(this.#waiting.splice(0)) })
    this.#timer = setTimeout(() => this.#say("Still working…", this.#restarter("Cancel")), MILLISECONDS_UNNOTICED)
  }

  #rest() {
    clearTimeout(this.#timer)
    this.#isIdle = this.#line.hidden = true
    this.#hand()
  }

  #restarter(label) {
    return h("button", { onclick: () => this.tell("restart") }, label)
  }

  #say(words, control) {
    this.#line.hidden = false
    fill(this.#line, h("span", {}, words), control)
  }
}

/** From beside the page, where its name changes with its content, or else from within. */
async function asset(name, address) {
  if (address && location.protocol === "file:")
    throw new Error("This folder needs a web server. To open it from a disk, publish it as one .html file.")
  if (!address) {
    const inline = document.getElementById(`asset ${name}`)
    inline.remove()
    return inline.textContent
  }
  const response = await fetch(address, { cache: "force-cache" })
  if (!response.ok) throw new Error(`${address} could not be loaded (${response.status}).`)
  return response.arrayBuffer()
}
