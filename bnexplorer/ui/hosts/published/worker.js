// Starts Python from the assets that the page hands over, and passes messages to a `WorkerVisit`.

const PACKAGES = "/lib/python3.14/site-packages"
const NOWHERE = "https://runtime.invalid/"

let visit = null

self.onmessage = async ({ data }) => {
  try {
    if (data.assets) visit = await started(data)
    else visit.receive(data.messages)
    postMessage('{"idle": true}')
  } catch (error) {
    console.error(error)
    // After an error in Python the session goes on, as it does on a server.
    postMessage(visit && error.type ? '{"idle": true}' : JSON.stringify({ failed: String(error) }))
  }
}

async function started({ assets, start }) {
  const unpacked = (name, type = "") => {
    const stream = new Response(bytes(assets[name])).body.pipeThrough(new DecompressionStream("gzip"))
    return new Response(stream, { headers: { "content-type": type } })
  }
  const module = async (name) => import(`data:text/javascript,${encodeURIComponent(await unpacked(name).text())}`)
  self.fetch = async (address) => unpacked(String(address).replace(NOWHERE, ""), "application/wasm")
  const [{ loadPyodide }, machine] = await Promise.all([module("pyodide.mjs"), module("pyodide.asm.mjs")])
  const python = await loadPyodide({
    indexURL: NOWHERE,
    lockFileContents: { info: { abi_version: "2026_0" }, packages: {} },
    createPyodideModule: machine.default,
  })
  install(python.FS, new Uint8Array(await unpacked("packages").arrayBuffer()))
  // Little that start-up makes is garbage, and searching it for some would take a while.
  python.runPython("import gc; gc.disable()")
  const { WorkerVisit } = python.pyimport("bnexplorer.ui.hosts.published.visit")
  const begun = WorkerVisit(await unpacked("course").text(), start, (text) => postMessage(text))
  python.runPython("gc.freeze(); gc.enable()")
  return begun
}

/** One file holds its assets in base 64. */
function bytes(asset) {
  if (typeof asset !== "string") return asset
  return /** @type {any} */ (Uint8Array).fromBase64?.(asset) ?? Uint8Array.from(atob(asset), (it) => it.charCodeAt(0))
}

function install(disk, bytes) {
  let at = bytes.indexOf(10) + 1
  for (const [name, size] of JSON.parse(new TextDecoder().decode(bytes.subarray(0, at)))) {
    disk.mkdirTree(`${PACKAGES}/${name}`.replace(/\/[^/]*$/, ""))
    disk.writeFile(`${PACKAGES}/${name}`, bytes.subarray(at, (at += size)), { canOwn: true })
  }
}
