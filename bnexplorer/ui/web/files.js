// Files on their way to Python and back.

import { h } from "./dom.js"
import { send } from "./port.js"

/**
 * A hidden input whose `click()` asks for a file and sends it. The part must show a `limit`.
 * @template {"opener" | "cases" | "counts"} Name
 * @param {Port<Name>} port
 * @param {keyof Actions[Name] & string} action
 */
export function filePicker(port, action, label) {
  const picker = h("input", { type: "file", hidden: true, "aria-label": label })
  picker.onchange = async () => {
    const [file] = picker.files
    if (!file) return
    const content = file.size > port.read(port.name).limit ? "" : await base64(file)
    send(port, action, /** @type {any} */ ({ filename: file.name, size: file.size, content }))
    picker.value = "" // or choosing the same file again, now mended, would do nothing
  }
  return picker
}

function base64(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader()
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "")
    reader.onerror = () => reject(reader.error)
    reader.readAsDataURL(file)
  })
}

const SHARPNESS = 2
const MOST_PIXELS = 60e6
const LONGEST_SIDE = 16000

export function onDownloads(port) {
  port.onPost(async ({ filename, content }) => {
    if (!filename) return
    const letters = atob(content)
    const bytes = new Uint8Array(letters.length)
    // Uint8Array.from takes seconds for a large table.
    for (let at = 0; at < bytes.length; at++) bytes[at] = letters.charCodeAt(at)
    save(filename.endsWith(".png") ? await rasterised(bytes) : new Blob([bytes]), filename)
  })
}

export function save(blob, filename) {
  const href = URL.createObjectURL(blob)
  h("a", { href, download: filename }).click()
  setTimeout(() => URL.revokeObjectURL(href), 60_000)
}

/** A PNG from an SVG, within the size that browsers allow a canvas. */
async function rasterised(bytes) {
  const image = new Image()
  image.src = URL.createObjectURL(new Blob([bytes], { type: "image/svg+xml" }))
  await image.decode()
  const { width, height } = image
  const scale = Math.min(SHARPNESS, Math.sqrt(MOST_PIXELS / (width * height)), LONGEST_SIDE / Math.max(width, height))
  const canvas = new OffscreenCanvas(width * scale, height * scale)
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height)
  URL.revokeObjectURL(image.src)
  return canvas.convertToBlob()
}
