// A node's table as cells to type and paste into. A row reaches Python once it sums to 1.

import { fill, h, note, refill } from "../../web/dom.js"
import { send } from "../../web/port.js"
import { filters, tableTitle } from "../../web/table.js"

const ROUNDING = 0.0101

export class Grid {
  element = h("div")
  /** What was typed in rows that do not add up yet, which outlasts a visit to another node. */
  unfinished = new Map()

  /** @param {Port<"edit">} port */
  constructor(port) {
    this.port = port
    port.onPost((pasted) => pasted.node && pasted.node === this.table?.node && this.take(pasted))
  }

  show(table, entry) {
    this.element.hidden = !table
    if (!table) return (this.shape = null)
    const shape = JSON.stringify([
      table.node,
      table.title,
      table.states,
      table.parents,
      table.rows.map(({ number }) => number),
    ])
    this.table = table
    if (shape !== this.shape) this.build(shape)
    this.rows.forEach((row, at) => {
      const { number, values } = table.rows[at]
      const changed = row.submitted || String(values) !== String(row.values)
      Object.assign(row, { values, submitted: false })
      row.cells.forEach((cell, state) => cell.classList.toggle("chosen", number === entry?.[0] && state === entry[1]))
      if (changed) this.reset(row, this.unfinished.get(this.keyOf(row)))
    })
  }

  build(shape) {
    const { states, parents, rows, isUtility } = this.table
    this.shape = shape
    this.rows = rows.map(({ number, given }) => {
      const row = { number, problem: h("td.problem", { colspan: parents.length + states.length }) }
      row.cells = states.map((state, column) =>
        h("input", {
          type: "text",
          inputmode: !isUtility && "decimal", // a phone's number pad has no minus
          "aria-label": isUtility
            ? `U(${given.join(", ")})`
            : `P(${[state, given.join(", ")].filter(Boolean).join(" | ")})`,
          onfocus: ({ target }) => {
            target.select()
            send(this.port, "entry", { row: number, state: column })
          },
          onchange: () => this.typed(row, column),
          onpaste: (event) => this.paste(event, row, column),
          onkeydown: (event) => this.move(event, row, column),
        }),
      )
      const labels = given.map((state) => h("td", { title: state }, h("div.name", {}, state)))
      row.elements = [
        h(
          "tr",
          {},
          labels,
          row.cells.map((cell) => h("td.number", {}, cell)),
        ),
        h("tr", {}, row.problem),
      ]
      return row
    })
    const heading = (selector, text) => h(selector, { title: text }, h("div.name", {}, text))
    this.note = h("p.note.at-fault", { hidden: true })
    refill(
      this.element,
      h("h3", {}, tableTitle(this.table)),
      this.table.long && filters(this.port, this.table),
      h(
        "div.scroller",
        {},
        h(
          "table.grid",
          { "aria-label": "Table to edit" },
          h(
            "tr",
            {},
            parents.map((parent) => heading("th", parent.title)),
            states.map((state) => heading("th.number", state)),
          ),
          this.rows.map(({ elements }) => elements),
        ),
      ),
      this.note,
      note("Type, or paste from a spreadsheet. Click a cell for its slider."),
    )
  }

  keyOf(row) {
    return JSON.stringify([this.table.node, this.table.states, row.number, row.values])
  }

  reset(row, typed = []) {
    row.cells.forEach((cell, state) => {
      const text = String(Number(row.values[state].toPrecision(this.table.isUtility ? 10 : 4)))
      const selected = cell.matches(":focus") && cell.selectionEnd - cell.selectionStart === cell.value.length
      cell.value = cell.dataset.rounded = text === "1" && row.values[state] < 1 ? row.values[state] : text
      cell.value = typed[state] ?? cell.value
      if (selected) cell.select()
    })
    this.check(row)
  }

  /** Cells that were not touched keep all their digits. */
  numbers(row) {
    return row.cells.map(({ value, dataset }, state) =>
      value === dataset.rounded ? row.values[state] : this.parsed(value),
    )
  }

  /** Marks what is wrong with a row, and says whether it is right. */
  check(row, rounding = ROUNDING) {
    const numbers = this.numbers(row)
    const problem = this.problemOf(numbers, rounding)
    row.cells.forEach((cell, state) =>
      cell.setAttribute("aria-invalid", problem !== null && !(numbers[state] >= 0 && numbers[state] <= 1)),
    )
    const scalable = problem && sum(numbers) > 0 && numbers.every((number) => number >= 0)
    fill(
      row.problem,
      problem,
      scalable && h("button.link", { onclick: () => this.submit([[row.number, numbers]], row) }, "Scale to 1"),
    )
    row.elements[1].hidden = !problem
    if (problem)
      this.unfinished.set(
        this.keyOf(row),
        row.cells.map(({ value }) => value),
      )
    else this.unfinished.delete(this.keyOf(row))
    return !problem
  }

  problemOf(numbers, rounding = ROUNDING) {
    if (!this.table.isUtility) return problemOf(numbers, rounding)
    return Number.isNaN(numbers[0]) ? "Type a number, such as -1500 or 2.5. " : null
  }

  /** A utility's 1,500 could be a fraction or thousands. */
  parsed(text) {
    return this.table.isUtility && /[1-9]\d*,\d{3}\b/.test(text) ? NaN : parsed(text.replace("−", "-"))
  }

  typed(row, column) {
    this.complement(row, column)
    // Until its last cell, a row that is being typed may merely pass close to 1.
    if (this.check(row, column === row.cells.length - 1 ? ROUNDING : 1e-9))
      this.submit([[row.number, this.numbers(row)]], row)
  }

  /** Of two states, one says it all. */
  complement(row, column) {
    const value = this.numbers(row)[column]
    if (row.cells.length === 2 && value >= 0 && value <= 1)
      row.cells[1 - column].value = Number((1 - value).toPrecision(12))
  }

  submit(rows, ...shown) {
    for (const row of shown) {
      row.submitted = true
      this.unfinished.delete(this.keyOf(row))
    }
    send(this.port, "rows", { node: this.table.node, rows })
  }

  move(event, row, column) {
    const step = { ArrowDown: 1, Enter: 1, ArrowUp: -1 }[event.key]
    if (event.key === "Escape") this.reset(row)
    const next = step && this.rows[this.rows.indexOf(row) + step]?.cells[column]
    if (!next) return
    event.preventDefault() // or the key would move the caret in the next cell, and undo its selection
    next.focus()
  }

  paste(event, from, column) {
    const text = event.clipboardData.getData("text")
    if (!Number.isNaN(parsed(text))) return
    event.preventDefault()
    send(this.port, "paste", { node: this.table.node, text, row: from.number, column })
  }

  /** A pasted block, as `pasting.py` has placed it. */
  take({ refusal, placed }) {
    const rowOf = (number) => this.rows.find((row) => row.number === number)
    const beyond = (placed ?? [])
      .filter(([number]) => !rowOf(number))
      .map(([number, values]) => [
        number,
        values.map((value, at) => value ?? (values.length === 2 ? 1 - values[1 - at] : NaN)),
      ])
    const bad = beyond.find(([, numbers]) => this.problemOf(numbers))
    const problem = refusal ?? (bad && `Row ${bad[0] + 1}, on another page: ${this.problemOf(bad[1])}`)
    this.note.hidden = !problem
    fill(this.note, problem)
    if (problem) return
    const right = placed
      .filter(([number]) => rowOf(number))
      .flatMap(([number, values]) => {
        const row = rowOf(number)
        values.forEach((value, at) => value !== null && (row.cells[at].value = value))
        if (values.includes(null))
          this.complement(
            row,
            values.findIndex((value) => value !== null),
          )
        return this.check(row) ? [row] : []
      })
    const sent = [...right.map((row) => [row.number, this.numbers(row)]), ...beyond]
    if (sent.length) this.submit(sent, ...right)
  }
}

function problemOf(numbers, rounding = ROUNDING) {
  if (!numbers.every((number) => number >= 0)) return "Each entry must be a number from 0 to 1. "
  return Math.abs(sum(numbers) - 1) > rounding ? `Sums to ${Number(sum(numbers).toPrecision(6))}. ` : null
}

function sum(numbers) {
  return numbers.reduce((total, number) => total + number)
}

/** 0.25, 0,25, 25% or 1/4. */
export function parsed(text) {
  const [, top, percent, bottom] =
    text
      .trim()
      .replace(",", ".")
      .match(/^([-+]?[\d.]+(?:e[-+]?\d+)?) *(?:(%)|\/ *([\d.]+))?$/i) ?? []
  const value = Number(percent ? `${top}e-2` : top) / Number(bottom ?? 1)
  return Number.isFinite(value) ? value : NaN
}
