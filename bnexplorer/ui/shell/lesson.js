import { h, iconButton, refill, singly } from "../web/dom.js"
import { onDownloads } from "../web/files.js"
import { send, watch } from "../web/port.js"
import { prose } from "../web/prose.js"

/** @param {Mount<"lesson">} mount */
export function render({ port, el }) {
  onDownloads(port)
  watch(port, ({ title, number, count, text, question, result, hasAnswers }) => {
    const go = (number) => singly(() => send(port, "go", { number }))
    const leave = (finished) => singly(() => send(port, "leave", { finished }))
    const last = number === count - 1
    const waiting = question && !result
    const field = { probability: estimate, number: typed, nodes }[question?.kind] ?? choices
    refill(
      el,
      h("div.top", {}, h("h2", {}, title), iconButton("close", "Leave the lesson", leave(false))),
      h(
        "div.progress",
        { role: "img", "aria-label": `Part ${number + 1} of ${count}` },
        Array.from({ length: count }, (_, at) => h(at <= number ? "i.done" : "i")),
      ),
      h("div.prose", {}, prose(text)),
      question && h("div.prose.ask", {}, prose(question.ask)),
      waiting && field((guess) => send(port, "guess", { guess }), question),
      result &&
        h(
          "div.verdict",
          { class: result.right ? "good" : "open", "aria-live": "polite" },
          h("strong", {}, prose(result.answer), "."),
          h("small", {}, result.right && "Well predicted. ", result.guess && ["You said: ", prose(result.guess), "."]),
        ),
      result && h("div.prose", {}, prose(result.text)),
      h(
        "p.buttons.turn",
        {},
        h("button", { disabled: number === 0, onclick: go(number - 1), "data-key": "previous" }, "Previous"),
        h(
          waiting ? "button" : "button.primary",
          { onclick: last ? leave(true) : go(number + 1), "data-key": "next" },
          last ? "Finish" : waiting ? "Skip" : "Next",
        ),
      ),
      hasAnswers &&
        (last || number === 0) &&
        h(
          "p.tip.buttons.ends",
          {},
          h("button.link", { onclick: singly(() => send(port, "answers")) }, "Download my answers"),
          h("button.link", { onclick: singly(() => send(port, "restart")) }, "Start again"),
        ),
    )
    el.scrollIntoView({ block: "nearest" })
  })
}

function choices(answer, question) {
  return h(
    "div.choices",
    {},
    question.choices.map(([guess, words]) =>
      h("button.outlined", { onclick: singly(() => answer(guess)) }, prose(words)),
    ),
  )
}

function nodes(answer, question) {
  const boxes = question.nodes.map(([value]) => h("input", { type: "checkbox", value }))
  const ticked = () => boxes.filter((box) => box.checked).map((box) => box.value)
  const labels = question.nodes.map(([, title], at) => h("label.check", {}, boxes[at], title))
  return [h("div.ticks", {}, labels), h("p", {}, h("button.primary", { onclick: () => answer(ticked()) }, "Reveal"))]
}

function typed(answer, question, range = null) {
  const field = h("input", {
    type: "text",
    value: range && "50%",
    "aria-label": "Your answer",
    onfocus: () => field.select(),
    onkeydown: ({ key }) => key === "Enter" && answer(field.value),
  })
  range?.addEventListener("input", () => (field.value = `${range.value}%`))
  return h("div.estimate", {}, range, field, h("button.primary", { onclick: () => answer(field.value) }, "Reveal"))
}

function estimate(answer, question) {
  return typed(answer, question, h("input", { type: "range", "aria-label": "Your prediction, in percent" }))
}
