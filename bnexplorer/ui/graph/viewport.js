// Which part of the drawing is on screen. x and y share one scale, so cards keep their shape.

const MARGIN = 16
const LARGEST_FIT = 1.4
const LARGEST = 4
/** The corner that the buttons take, beyond the margin. */
const TOOLS = { width: 150, height: 30 }
const SMALLEST_UNSCROLLED = 0.65

export class Viewport {
  width = 0
  height = 0
  scale = 1
  left = 0
  top = 0
  smallest = 0.02
  /** Until the user pans or zooms, the view refits when its size changes. */
  fitted = true
  scrolls = false

  get right() {
    return this.left + this.width / this.scale
  }

  get bottom() {
    return this.top + this.height / this.scale
  }

  toDrawing(x, y) {
    return [this.left + x / this.scale, this.top + y / this.scale]
  }

  shows({ left, top, right, bottom }) {
    return right >= this.left && left <= this.right && bottom >= this.top && top <= this.bottom
  }

  /** A drawing that `scrolls` may instead fill the width, and start at its top. */
  fit(box, scrolls = false) {
    const across = Math.max(this.width - 2 * MARGIN, 1) / (box.right - box.left)
    const tallest = (height) => Math.max(height - 2 * MARGIN, 1) / (box.bottom - box.top)
    const beside = this.width - Math.min(across, tallest(this.height), LARGEST_FIT) * (box.right - box.left)
    const kept = beside < 2 * TOOLS.width ? TOOLS.height : 0
    const whole = Math.min(across, tallest(this.height - kept), LARGEST_FIT)
    const scale = scrolls && whole < SMALLEST_UNSCROLLED ? Math.max(Math.min(across, 1), whole) : whole
    this.centre((box.left + box.right) / 2, (box.top + box.bottom + kept / scale) / 2, scale)
    if (scale > whole) this.top = box.top - MARGIN / scale
    this.smallest = whole / 2
    this.scrolls = scrolls
    this.fitted = true
  }

  centre(x, y, scale) {
    this.scale = scale
    this.left = x - this.width / 2 / scale
    this.top = y - this.height / 2 / scale
    this.fitted = false
  }

  closeUp({ left, right, top, bottom }) {
    this.centre((left + right) / 2, top + Math.min(bottom - top, this.height / 2) / 2, 1)
  }

  /** Pan just far enough to bring the right edge of a box into view. */
  reveal({ right }) {
    this.left += Math.max(0, right + MARGIN / this.scale - this.right)
  }

  pan(dx, dy) {
    this.left -= dx / this.scale
    this.top -= dy / this.scale
    this.fitted = false
  }

  /** Zoom about a pixel, which stays over the same point of the drawing. */
  zoom(factor, x = this.width / 2, y = this.height / 2) {
    const [pointX, pointY] = this.toDrawing(x, y)
    this.scale = Math.min(Math.max(this.scale * factor, this.smallest), LARGEST)
    this.left = pointX - x / this.scale
    this.top = pointY - y / this.scale
    this.fitted = false
  }
}
