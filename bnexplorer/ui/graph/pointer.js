// Turns pointer events into clicks, drags and zooms, in pixels from the element's top left corner.
// Bokeh's own gestures would swallow the second of two quick clicks.

import { pageOf } from "../web/dom.js"

const CLICK_SLACK = 4

export function listen(element, { hover, click, grab, drag, drop, zoom }) {
  const pointers = new Map()
  let pressed = null
  let dragging = false

  const place = (event) => {
    const { left, top } = element.getBoundingClientRect()
    return [event.clientX - left, event.clientY - top]
  }
  const distance = (one, other) => Math.hypot(one[0] - other[0], one[1] - other[1])

  element.onpointerdown = (event) => {
    if (event.button !== 0) return
    element.setPointerCapture(event.pointerId)
    pointers.set(event.pointerId, place(event))
    pressed = pointers.size === 1 ? place(event) : null
  }

  element.onpointermove = (event) => {
    const [last, now] = [pointers.get(event.pointerId), place(event)]
    if (!last) return hover(now)
    if (pointers.size === 2) {
      const [, other] = [...pointers].find(([id]) => id !== event.pointerId)
      zoom(distance(now, other) / (distance(last, other) || 1), ...other)
    } else if (pressed) {
      if (!dragging && distance(now, pressed) < CLICK_SLACK) return
      if (!dragging) grab(pressed)
      dragging = true
      drag(now[0] - last[0], now[1] - last[1])
    }
    pointers.set(event.pointerId, now)
  }

  element.onpointerup = element.onpointercancel = (event) => {
    if (!pointers.delete(event.pointerId)) return
    if (dragging) drop()
    else if (pressed && event.type === "pointerup") click(pressed, event)
    pressed = null
    dragging = false
  }

  element.onpointerleave = () => hover(null)

  element.addEventListener(
    "wheel",
    (event) => {
      // In a notebook or another layout, the wheel is the page's until the explorer has the focus.
      if (!pageOf(element).matches("[data-standalone], :focus-within")) return
      event.preventDefault()
      const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY : 30 * event.deltaY
      // A pinch on a touchpad arrives as small turns of the wheel with Ctrl held.
      const turn = Math.max(-150, Math.min(150, event.ctrlKey ? 5 * pixels : pixels))
      zoom(Math.exp(-0.002 * turn), ...place(event))
    },
    { passive: false },
  )
}
