// Whether Python is there: behind a server that may come back, or in a kernel that may not.

const LONGEST_WAIT = 5000 // milliseconds, as are the others
const PATIENCE = 8000
const BETWEEN_CALLS = 1500
const CALLS_UNNOTICED = 2

/** Resolves once a reload would give a live page. A page alone does not prove it: a socket must open. */
export async function regained() {
  for (let wait = 500; !(await isReachable().catch(() => false)); wait = Math.min(2 * wait, LONGEST_WAIT)) {
    // At random, so that a class does not come back in one instant.
    await new Promise((resolve) => setTimeout(resolve, wait * (0.5 + Math.random() / 2)))
  }
}

async function isReachable() {
  const signal = AbortSignal.timeout(PATIENCE)
  const response = await fetch(location.pathname + location.search, { signal, redirect: "manual" })
  if (response.type === "opaqueredirect") return true // to a login
  const [, token] = (await response.text()).match(/"token":\s*"([^"]+)"/)
  const path = `${location.origin.replace("http", "ws")}${location.pathname.replace(/\/$/, "")}/ws`
  const socket = new WebSocket(path, ["bokeh", token])
  return new Promise((resolve, reject) => {
    socket.onmessage = resolve
    socket.onclose = signal.onabort = reject
  }).finally(() => socket.close())
}

/** Calls Python until it is `heard`, and says whether it has been silent for long. */
export class Caller {
  #timer = null

  constructor(call, onSilence) {
    this.call = call
    this.onSilence = onSilence
  }

  expect(calls = 0) {
    this.#timer ??= setTimeout(
      () => {
        this.#timer = null
        if (calls === CALLS_UNNOTICED) this.onSilence(true)
        this.call()
        this.expect(calls + 1)
      },
      BETWEEN_CALLS * Math.max(1, calls - 10),
    )
  }

  heard() {
    clearTimeout(this.#timer)
    this.#timer = null
    this.onSilence(false)
  }
}
