// The words on a card.

let ruler = null
const fittings = new Map()
const MOST_REMEMBERED = 20000
const RULER_SIZE = 100
const MOST_SHRUNK = 0.84

/**
 * Text that fits a width given in ems, and the factor by which its font must shrink. What is still
 * too wide is cut in the middle, since names often differ only in their endings.
 */
export function fitted(text, weight, family, ems) {
  const key = `${weight} ${ems.toFixed(1)} ${text}`
  if (!fittings.has(key)) {
    if (fittings.size > MOST_REMEMBERED) fittings.clear()
    ruler ??= document.createElement("canvas").getContext("2d")
    ruler.font = `${weight} ${RULER_SIZE}px ${family}`
    fittings.set(key, fit(text.replace(/\s+/g, " "), ems))
  }
  return fittings.get(key)
}

function fit(text, ems) {
  const width = (words) => ruler.measureText(words).width / RULER_SIZE
  const shrink = Math.min(1, ems / width(text))
  if (shrink >= MOST_SHRUNK) return { text, shrink }
  const letters = [...text]
  for (let kept = Math.floor((letters.length * shrink) / MOST_SHRUNK); kept > 1; kept--) {
    const tail = Math.floor(kept / 2)
    const cut = `${letters.slice(0, kept - tail).join("")}…${letters.slice(-tail).join("")}`
    if (width(cut) * MOST_SHRUNK <= ems) return { text: cut, shrink: MOST_SHRUNK }
  }
  return { text: "…", shrink: 1 }
}

export function pixels(size) {
  return `${size.toFixed(2)}px`
}
