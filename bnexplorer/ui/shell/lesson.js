import { h, iconButton, refill, singly } from "../web/dom.js"
import { send, watch } from "../web/port.js"

/** @param {Mount<"lesson">} mount */
export function render({ port, el }) {
  watch(port, ({ title, number, count, text, question, result }) => {
    const go = (number) => singly(() => send(port, "go", { number }))
    const leave = (finished) => singly(() => send(port, "leave", { finished }))
    const last = number === count - 1
    const waiting = question && !result
    refill(
      el,
      h("div.top", {}, h("h2", {}, title), iconButton("close", "Leave the lesson", leave(false))),
      h(
        "div.progress",
        { role: "img", "aria-label": `Part ${number + 1} of ${count}` },
        Array.from({ length: count }, (_, at) => h(at <= number ? "i.done" : "i")),
      ),
      paragraphs(text),
      question && h("p.ask", {}, question.ask),
      waiting && (question.choices.length ? choices(port, question.choices) : estimate(port)),
      result &&
        h(
          "div.verdict",
          { class: result.right ? "good" : "open", "aria-live": "polite" },
          h("strong", {}, `${result.answer}.`),
          h(
            "small",
            {},
            result.right && "Well predicted. ",
            result.guess !== result.answer && `You said: ${result.guess}.`,
          ),
        ),
      result && paragraphs(result.text),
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
    )
    el.scrollIntoView({ block: "nearest" })
  })
}

function paragraphs(text) {
  return text
    .split(/\n\s*\n/)
    .filter((words) => words.trim())
    .map((words) => h("p", {}, words))
}

/** @param {Port<"lesson">} port */
function choices(port, options) {
  return h(
    "div.choices",
    {},
    options.map((guess) => h("button.outlined", { onclick: () => send(port, "guess", { guess }) }, guess)),
  )
}

/** @param {Port<"lesson">} port */
function estimate(port) {
  const figure = h("strong.number", {}, "50%")
  const range = h("input", {
    type: "range",
    "aria-label": "Your prediction, in percent",
    oninput: () => (figure.textContent = `${range.value}%`),
  })
  return h(
    "div.estimate",
    {},
    range,
    figure,
    h("button.primary", { onclick: () => send(port, "guess", { guess: range.valueAsNumber / 100 }) }, "Reveal"),
  )
}
