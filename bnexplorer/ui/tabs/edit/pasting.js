// Where the cells of a block from a spreadsheet belong in a node's table.

export function cellsOf(text) {
  const lines = text.split(/\r\n|\r|\n/).filter((line) => line.trim())
  return lines.map((line) => (line.includes("\t") ? line.trimEnd().split("\t") : line.trim().split(/; *|, +| +/)))
}

/**
 * `placed` pairs row numbers with a text for each state, or null for those left alone. Headings and
 * labels decide the order where there are any; otherwise the block starts at the given cell.
 */
export function place(lines, { states, parents, rows, total }, first, column) {
  const find = (names, text = "") => {
    const same = names.indexOf(text.trim())
    return same >= 0 ? same : names.findIndex((name) => name.toLowerCase() === text.trim().toLowerCase())
  }
  const labelled = parents.length > 0 && lines.at(-1).length === parents.length + states.length
  const filtered = parents.some(({ given }) => given !== null)
  const whole = labelled || (column === 0 && lines.every(({ length }) => length === states.length))
  const room = whole && !filtered ? total - rows[first].number : rows.length - first

  const top = lines[0].slice(-states.length)
  const named = top.map((text) => find(states, text))
  const namesStates = lines.length > 1 && !named.includes(-1) && new Set(named).size === named.length
  let hasHeadings = top.every((text) => Number.isNaN(parsed(text)))
  if (hasHeadings && !namesStates) return { refusal: `Headings must be this node’s states: ${states.join(", ")}.` }
  if (namesStates && !hasHeadings && top.length === states.length) {
    // States such as 0 and 1 look like probabilities.
    hasHeadings = labelled
      ? parents.some((parent, at) => find(parent.states, lines[0][at]) < 0)
      : lines.length === room + 1
    if (!hasHeadings && !labelled && lines.length !== room) {
      return {
        refusal: `“${top.join(" ")}” could be headings or probabilities. Paste the whole table, or label the rows.`,
      }
    }
  }

  const body = lines.slice(hasHeadings ? 1 : 0)
  const order = hasHeadings ? named : top.map((_, at) => at + (labelled ? 0 : column))
  const widest = Math.max(...body.map(({ length }) => length))
  const fits = body.every(({ length }) => length === order.length + (labelled ? parents.length : 0))
  if (!fits || order.some((state) => state >= states.length) || (!labelled && body.length > room)) {
    return {
      refusal: `${body.length} × ${widest} cells do not fit in the ${room} × ${states.length - column} from here.`,
    }
  }
  const placed = []
  for (const [at, cells] of body.entries()) {
    const given = labelled ? parents.map((parent, axis) => find(parent.states, cells[axis])) : []
    if (given.includes(-1))
      return { refusal: `“${cells[given.indexOf(-1)]}” is no state of ${parents[given.indexOf(-1)].title}.` }
    const number = labelled
      ? given.reduce((number, state, axis) => number * parents[axis].states.length + state, 0)
      : (rows[first + at]?.number ?? rows[first].number + at)
    placed.push([number, states.map((_, state) => cells.slice(-order.length)[order.indexOf(state)] ?? null)])
  }
  return { placed }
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
