// How a table's file was read, with a field for each choice.

import { choice, h, note } from "../../web/dom.js"
import { send } from "../../web/port.js"

/**
 * A question unfolds the fields that can answer it.
 * @param {Port<"cases">} port
 * @param {Shown["cases"]["reading"]} reading
 */
export function readingFields(port, { summary, notes, fields, lenient, keepNa }, question) {
  const set = (option) => (value) => send(port, "option", { option, value })
  const field = ({ option, label, value, choices, hint }) =>
    h(
      "label.setting.option",
      {},
      label,
      choices
        ? choice(label, choices, value, set(option))
        : h("input", {
            type: "text",
            value,
            placeholder: hint,
            "data-key": label,
            onchange: ({ target }) => set(option)(target.value),
          }),
    )
  const check = (option, checked, label) =>
    h(
      "label.check.note",
      {},
      h("input", {
        type: "checkbox",
        checked,
        "data-key": option,
        onchange: ({ target }) => set(option)(target.checked),
      }),
      label,
    )
  return h(
    "details",
    { "data-key": `reading ${question ?? ""}`, open: Boolean(question) },
    h("summary", {}, "How it was read", summary && h("span.muted", {}, `: ${summary}`)),
    notes.map((words) => note(words)),
    fields.map(field),
    check("lenient", lenient, "Take a cell that names no state as blank"),
    check("keep_na", keepNa, "When learning, NA among words is a state"),
  )
}
