// A form that fills a two-state node's table from one number for each parent.

import { choice, h, note } from "../../web/dom.js"
import { send } from "../../web/port.js"

/**
 * @param {Port<"edit">} port
 * @param {Shown["edit"]} shown
 */
export function noisyOr(port, { node, states, parents, table }) {
  const named = (names) => names.map((name) => [name, name])
  const chance = (label, value) =>
    h("input", { type: "number", min: 0, max: 1, step: "any", required: true, value, "aria-label": label })
  const effect = choice("The effect", named(states), states[0])
  const leak = chance("Leak", 0)
  const causes = table.parents.map(({ title, states }) => ({
    title,
    states,
    present: choice(`Causing state of ${title}`, named(states), states[0]),
    strength: chance(`Strength of ${title}`, 0.9),
  }))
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
  return h(
    "details",
    { "data-key": "noisy-or" },
    h("summary", {}, "Fill as a noisy-OR"),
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
  )
}
