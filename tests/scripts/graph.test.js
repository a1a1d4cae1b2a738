import assert from "node:assert/strict"
import { test } from "node:test"

import { arrowAlong, beside, distanceTo, pointOn } from "../../bnexplorer/ui/graph/arrows.js"
import { Diagram, overlap } from "../../bnexplorer/ui/graph/diagram.js"
import { Viewport } from "../../bnexplorer/ui/graph/viewport.js"

const metrics = { title_height: 25, row_height: 19, row_gap: 2, padding: 4, head_length: 8, head_half_width: 4 }

function twoCards() {
  const cards = [0, 1].map((index) => ({ index, states: ["no", "yes"], box: [0, 200 * index, 100, 65] }))
  const points = [65, 200].map((y) => [50, y])
  return new Diagram({ metrics, nodes: [{}, {}], cards, arcs: [{ ends: [0, 1], points, downward: true }] })
}

test("a point finds its title, its row or its arc", () => {
  const diagram = twoCards()
  assert.deepEqual(
    [10, 30, 50].map((y) => diagram.at(50, y).state),
    [null, 0, 1],
  )
  assert.equal(diagram.at(50, 100), null)
  assert.equal(diagram.arcAt(54, 100, 5), diagram.arcs[0])
  assert.equal(diagram.arcAt(56, 100, 5), null)
})

test("a dropped card covers no other, and its arrow follows it", () => {
  const diagram = twoCards()
  const [upper, lower] = diagram.cards
  diagram.move(lower, 10, 40)
  diagram.move(lower, ...diagram.freeCorner(lower))
  assert.equal(overlap(upper, lower), false)
  assert.deepEqual(diagram.arcs[0].points.at(-1), [lower.left + 50, lower.top])
})

test("a curve ends at the neck of its head, and a lane keeps its distance", () => {
  const { line, head } = arrowAlong(
    [
      [0, 0],
      [60, 108],
    ],
    true,
    metrics,
  )
  assert.deepEqual([line.xs.at(-1), line.ys.at(-1), head.xs[0], head.ys[0]], [60, 100, 60, 108])
  const middle = pointOn(line, 0.5)
  assert.ok(Math.hypot(middle.x - 30, middle.y - 50) < 1e-6)
  const lane = pointOn(beside(line, 3), 0.3)
  assert.ok(Math.abs(distanceTo(line, lane.x, lane.y) - 3) < 0.05)
})

test("a fit shows everything, and a zoom keeps the point under the pointer", () => {
  const view = Object.assign(new Viewport(), { width: 800, height: 600 })
  view.fit({ left: -500, top: 0, right: 2500, bottom: 900 })
  assert.ok(view.left < -500 && view.right > 2500 && view.top < 0 && view.bottom > 900)
  const before = view.toDrawing(123, 456)
  view.zoom(2, 123, 456)
  view.toDrawing(123, 456).forEach((at, axis) => assert.ok(Math.abs(at - before[axis]) < 1e-9))
  assert.equal(view.fitted, false)
})

test("a tall grid that scrolls starts readable, at its top", () => {
  const view = Object.assign(new Viewport(), { width: 800, height: 600 })
  view.fit({ left: 0, top: 0, right: 700, bottom: 5000 }, true)
  assert.deepEqual([view.scale, view.top], [1, -16])
})
