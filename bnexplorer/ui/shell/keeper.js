// Starts a standalone page from its link or from the copy of its work, and keeps that copy fresh.

import { pageOf, storage } from "../web/dom.js"
import { send, watch } from "../web/port.js"

const KEY = `bnexplorer-work ${location.pathname}`

/** @param {Mount<"keeper">} mount */
export function render({ port, el }) {
  let [started, asked, wanted, warned] = [false, false, false, false]

  function follow() {
    if (!location.hash.startsWith("#scene=")) return false
    send(port, "link", { fragment: location.hash.slice(1) })
    return true
  }

  // One request at a time, so that a drag does not queue a copy for each move.
  function ask() {
    wanted = asked
    if (!asked) send(port, "copy")
    asked = true
  }

  function start() {
    if (started || !pageOf(el)?.hasAttribute("data-standalone")) return
    started = true
    window.addEventListener("hashchange", follow)
    const copy = storage("sessionStorage")?.getItem(KEY)
    if (!follow() && copy) send(port, "restore", { copy })
  }

  port.onPost(({ copy }) => {
    asked = false
    try {
      sessionStorage.setItem(KEY, copy)
      // The work has moved on from any link that it began with.
      history.replaceState(null, "", location.pathname + location.search)
    } catch {
      storage("sessionStorage")?.removeItem(KEY)
      if (!warned) send(port, "full")
      warned = true
    }
    if (wanted) ask()
  })
  watch(port, ({ edited }) => started && edited && ask())
  port.link.onReady(start)
}
