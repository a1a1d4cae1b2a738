// Text with emphasis, lists and formulas, from the tree that `prose.py` makes of it.

import { fill } from "./dom.js"

const TAGS = ["p", "em", "strong", "code", "ul", "ol", "li"]
const MATH = "http://www.w3.org/1998/Math/MathML"

export function prose(parts) {
  return parts.map((part) => {
    if (typeof part === "string") return part
    const [tag, attributes, ...children] = part
    const element = TAGS.includes(tag) ? document.createElement(tag) : document.createElementNS(MATH, tag)
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value)
    return fill(element, prose(children))
  })
}
