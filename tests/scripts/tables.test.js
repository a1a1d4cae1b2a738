import assert from "node:assert/strict"
import { test } from "node:test"

import { parsed } from "../../bnexplorer/ui/tabs/edit/grid.js"
import { extent, powers, readOuts } from "../../bnexplorer/ui/web/chart.js"

test("a probability may be typed in four ways", () => {
  assert.deepEqual(["0.25", "0,25", "25%", "1/4"].map(parsed), [0.25, 0.25, 0.25, 0.25])
  assert.ok(["", "a", "1/0", "1.2.3"].map(parsed).every(Number.isNaN))
})

test("a chart reads out the nearest x, and leaves out gaps", () => {
  const lines = [{ name: "change", values: [null, 0.123456, 1e-7] }, { level: 0.5 }]
  const found = readOuts({ xs: [0, 1, 4], lines, xLabel: "step" })
  assert.deepEqual(
    found.map(({ x1 }) => x1),
    [0.5, 2.5, 4.2],
  )
  assert.deepEqual(
    found.slice(0, 2).map(({ text }) => text),
    ["step 0\nexact: 0.5", "step 1\nchange: 0.123\nexact: 0.5"],
  )
})

test("an axis fits its values, but not their rounding", () => {
  assert.deepEqual(extent([0.25, NaN, 0.75]), { start: 0.21875, end: 0.78125 })
  const { start, end } = extent([0.5, 0.5 + 1e-9])
  assert.ok(end - start > 0.004)
  assert.deepEqual([[0.7], [3e-5, NaN]].map(powers), [
    [0.01, 0.1, 1],
    [1e-6, 1e-3, 1],
  ])
})
