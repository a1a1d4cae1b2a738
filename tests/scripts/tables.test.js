import assert from "node:assert/strict"
import { test } from "node:test"

import { cellsOf, parsed, place } from "../../bnexplorer/ui/tabs/edit/pasting.js"
import { extent, powers, readOuts } from "../../bnexplorer/ui/web/chart.js"

const table = {
  states: ["wet", "dry"],
  parents: [{ title: "Rain", states: ["yes", "no"], given: null }],
  rows: [{ number: 0 }, { number: 1 }],
  total: 2,
}
const pasted = (text, row = 0, column = 0) => place(cellsOf(text), table, row, column)

test("a probability may be typed in four ways", () => {
  assert.deepEqual(["0.25", "0,25", "25%", "1/4"].map(parsed), [0.25, 0.25, 0.25, 0.25])
  assert.ok(["", "a", "1/0", "1.2.3"].map(parsed).every(Number.isNaN))
})

test("headings and labels decide where pasted cells go", () => {
  assert.deepEqual(pasted("\tDry\twet\nno\t.8\t.2\r\nyes\t.1\t.9").placed, [
    [1, [".2", ".8"]],
    [0, [".9", ".1"]],
  ])
  assert.deepEqual(pasted(".3\n.4", 0, 1).placed, [
    [0, [null, ".3"]],
    [1, [null, ".4"]],
  ])
})

test("a block that does not fit is refused", () => {
  assert.match(pasted(".1 .9\n.2 .8", 1).refusal, /do not fit/)
  assert.match(pasted("a\tb\n.1\t.9").refusal, /Headings must be/)
  assert.match(pasted("maybe\t.1\t.9").refusal, /no state of Rain/)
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
