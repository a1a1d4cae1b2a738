// Forms that fill a node's table from a few numbers for each parent, which the node then keeps.

import { choice, h, note } from "../../web/dom.js"
import { send } from "../../web/port.js"

const ROUNDING = 1e-9

function chance(label, value) {
  const shown = Number(value.toPrecision(12))
  return h("input", { type: "number", min: 0, max: 1, step: "any", required: true, value: shown, "aria-label": label })
}

/**
 * The simpler form serves while each parent has one causing state.
 * @param {Port<"edit">} port
 * @param {Shown["edit"]} shown
 */
export function noisyForm(port, shown) {
  const { states, noisy } = shown
  const isSimple =
    states.length === 2 && !noisy?.draws.some((own) => own.filter((row) => row[noisy.order[0]]).length > 1)
  const kind = states.length === 2 ? "noisy-OR" : "noisy-MAX"
  return h(
    "details",
    { "data-key": `noisy ${Boolean(noisy)}`, open: Boolean(noisy) },
    h("summary", {}, noisy ? `This table is a ${kind}` : `Fill as a ${kind}`),
    (isSimple ? noisyOr : noisyMax)(port, shown),
    noisy && note("Typing in the table itself makes it a plain one."),
  )
}

/**
 * @param {Port<"edit">} port
 * @param {Shown["edit"]} shown
 */
function noisyMax(port, { node, states, table, noisy }) {
  const order = noisy?.order ?? states.map((_, at) => at)
  const [strong, off] = [order.slice(0, -1), order.at(-1)]
  const line = (label, draw) => ({
    label,
    fields: strong.map((at) => chance(`${label} gives ${states[at]}`, draw?.[at] ?? 0)),
  })
  const lines = table.parents.map(({ title, states: own }, parent) =>
    own.map((state, at) => line(`${title} = ${state}`, noisy?.draws[parent][at])),
  )
  const leak = line("Leak", noisy?.leak)
  const rest = ({ fields }) => 1 - fields.reduce((sum, it) => sum + it.valueAsNumber, 0)
  const draw = (own) =>
    states.map((_, at) => (at === off ? Math.max(rest(own), 0) : own.fields[strong.indexOf(at)].valueAsNumber))
  const all = [...lines.flat(), leak]
  const oninput = () =>
    all.forEach((it) => it.fields[0].setCustomValidity(rest(it) < -ROUNDING ? "This row adds up to more than 1." : ""))
  const onsubmit = (event) => {
    event.preventDefault()
    send(port, "noisy_max", { node, draws: lines.map((own) => own.map(draw)), leak: draw(leak), order })
  }
  return [
    note(
      `Give the chance that each cause alone brings each state about. The rest is “${states[off]}”. Where causes differ, the leftmost state wins.`,
    ),
    h(
      "form",
      { onsubmit, oninput },
      h(
        "div.scroller",
        {},
        h(
          "table.grid",
          {},
          h(
            "tr",
            {},
            h("th"),
            strong.map((at) => h("th.number", {}, states[at])),
          ),
          all.map(({ label, fields }) =>
            h(
              "tr",
              {},
              h("td.wraps", {}, label),
              fields.map((it) => h("td.number", {}, it)),
            ),
          ),
        ),
      ),
      h("p.buttons", {}, h("button.outlined", {}, "Fill the table")),
    ),
  ]
}

/**
 * @param {Port<"edit">} port
 * @param {Shown["edit"]} shown
 */
function noisyOr(port, { node, states, parents, table, noisy }) {
  const [named, on] = [(names) => names.map((name) => [name, name]), noisy?.order[0] ?? 0]
  const effect = choice("The effect", named(states), states[on])
  const leak = chance("Leak", noisy?.leak[on] ?? 0)
  const causes = table.parents.map(({ title, states }, parent) => {
    const strengths = noisy?.draws[parent].map((row) => row[on]) ?? [0.9]
    const most = Math.max(...strengths)
    const present = choice(`Causing state of ${title}`, named(states), states[strengths.indexOf(most)])
    return { title, states, present, strength: chance(`Strength of ${title}`, most) }
  })
  const onsubmit = (event) => {
    event.preventDefault()
    send(port, "noisy_or", {
      node,
      effect: states[effect.selectedIndex],
      leak: leak.valueAsNumber,
      causes: causes.map(({ states, present, strength }, at) => [
        parents[at][0],
        states[present.selectedIndex],
        strength.valueAsNumber,
      ]),
    })
  }
  return [
    note(
      "Give the chance that each cause alone brings the effect about. The leak is the chance that it happens with none.",
    ),
    h(
      "form.causes",
      { onsubmit },
      h("span", {}, "Effect"),
      effect,
      h("span"),
      causes.map(({ title, present, strength }) => [h("span.clipped", { title }, title), present, strength]),
      h("span", {}, "Leak"),
      h("span"),
      leak,
      h("button.outlined", {}, "Fill the table"),
    ),
  ]
}
