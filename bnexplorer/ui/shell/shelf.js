// Work that is kept in the browser. What its database refuses stays in memory while the page lives.

const MOST_LISTED = 50
const MOST_UNLISTED = 20
const STORES = ["works", "pieces"]

const result = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result)
    request.onerror = request.onblocked = () => reject(request.error)
  })
const piecesOf = (name) => IDBKeyRange.bound([name], [name, []])

export class Shelf {
  /** By name, {work, pieces}. */
  unsaved = new Map()
  #database = null
  /** By name, the digests of the pieces that are known to be in the database. */
  #written = new Map()

  /** `onDeleted` hears of a sign-out in another tab. */
  async open(title, onDeleted) {
    try {
      const request = indexedDB.open(title)
      request.onupgradeneeded = () => STORES.forEach((store) => request.result.createObjectStore(store))
      this.#database = await result(request)
      this.#database.onversionchange = () => (this.#database.close(), onDeleted())
    } catch {
      // Site data is blocked.
    }
  }

  /** Says whether the database took it. It waits for nothing, as the page may be about to go. */
  put(work, pieces) {
    const { name, digests } = work
    const failed = () => (this.#written.delete(name), this.unsaved.set(name, { work, pieces }))
    try {
      const [works, bulk] = this.#stores("readwrite")
      const written = this.#written.get(name) ?? (bulk.delete(piecesOf(name)), [])
      for (const digest of written) if (!digests.includes(digest)) bulk.delete([name, digest])
      for (const digest of digests) if (!written.includes(digest)) bulk.put(pieces[digest], [name, digest])
      works.put(work, name)
      works.transaction.onabort = failed
      works.transaction.commit()
      this.#written.set(name, digests)
      this.unsaved.delete(name)
    } catch {
      failed()
    }
    return !this.unsaved.has(name)
  }

  /** The newest first. */
  async list() {
    const stored = await this.#read((works) => result(works.getAll()))
    const kept = (stored ?? []).filter(({ name }) => !this.unsaved.has(name))
    return [...kept, ...[...this.unsaved.values()].map(({ work }) => work)].sort((a, b) => b.when - a.when)
  }

  /** {work, pieces}, if it is there. */
  async take(name) {
    const stored = async (works, bulk) => {
      const requests = [works.get(name), bulk.getAllKeys(piecesOf(name)), bulk.getAll(piecesOf(name))]
      const [work, keys, texts] = await Promise.all(requests.map(result))
      return work && { work, pieces: Object.fromEntries(keys.map(([, digest], at) => [digest, texts[at]])) }
    }
    return this.unsaved.get(name) ?? (await this.#read(stored))
  }

  async forget(names) {
    for (const name of names) [this.unsaved, this.#written].forEach((it) => it.delete(name))
    const remove = (works, bulk) =>
      Promise.all(names.flatMap((name) => [works.delete(name), bulk.delete(piecesOf(name))]).map(result))
    await this.#read(remove, "readwrite")
  }

  /** Edited networks and answers to lessons stay until they are forgotten. */
  async prune() {
    const spare = (await this.list()).filter(({ edited, lesson }) => !edited && !lesson?.progress.words)
    const old = (listed, most) => spare.filter((it) => it.listed === listed).slice(most)
    await this.forget([...old(true, MOST_LISTED), ...old(false, MOST_UNLISTED)].map(({ name }) => name))
  }

  /** Another tab has changed it. */
  distrust(name) {
    this.#written.delete(name)
  }

  #stores(mode) {
    const transaction = this.#database.transaction(STORES, mode)
    return STORES.map((store) => transaction.objectStore(store))
  }

  async #read(use, mode = "readonly") {
    try {
      return await use(...this.#stores(mode))
    } catch {
      return undefined
    }
  }
}
