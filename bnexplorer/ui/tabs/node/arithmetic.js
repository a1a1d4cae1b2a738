// Pearl's equations with the real numbers, as `arithmetic.py` describes them.

import { h, note } from "../../web/dom.js"
import { send } from "../../web/port.js"

const MOST_COLUMNS = 3
const MOST_IN_PARTS = 12

const sub = (text) => h("sub", {}, text)
const formula = (...parts) => h("p.formula", {}, parts)

/**
 * @param {Port<"node">} port
 * @param {Shown["node"]["view"]} shown
 */
export function nodeArithmetic(port, { states, belief, pi, lambda, arcs, moreArcs }) {
  const link = (/** @type {typeof arcs[0]} */ { arc: [parent, child], isParent, ...arc }) =>
    h(
      "button.message",
      { "data-key": `arc ${parent} ${child}`, onclick: () => send(port, "arc", { parent, child }) },
      h("span.clipped", {}, arc.with),
      h("small.muted", {}, isParent ? "parent" : "child"),
      bars("pi", "π", arc.pi),
      bars("lambda", "λ", arc.lambda),
    )
  return [
    formula("belief(x) ∝ π(x) · λ(x)"),
    ledger("Belief", states, belief),
    fold(
      "pi",
      "π(x): what the parents say",
      pi
        ? [formula("π(x) = ∑", sub("u"), " P(x | u) · ∏", sub("i"), " π", sub("Uᵢ→X"), "(uᵢ)"), sums("π", pi)]
        : note("There are no parents, so π(x) is the node’s own table."),
    ),
    fold(
      "lambda",
      "λ(x): what the evidence and the children say",
      formula("λ(x) = e(x) · ∏", sub("Y"), " λ", sub("Y→X"), "(x)"),
      ledger("Lambda", states, lambda),
    ),
    arcs.length > 0 && [
      h("h3", {}, "Messages on its arcs"),
      arcs.map(link),
      note(moreArcs > 0 && `And ${moreArcs.toLocaleString("en")} more. `, "Choose one to see how it is worked out."),
    ],
  ]
}

/**
 * @param {string[]} ends
 * @param {Shown["node"]["view"]} view
 */
export function arcArithmetic([parent, child], { states, pi, lambda, terms }) {
  return [
    note(`U is ${parent} and X is ${child}. Each message is worked out from those that its sender holds now.`),
    h("h3.pi", {}, "π, down from U to X"),
    formula("π", sub("U→X"), "(u) ∝ π(u) · e(u) · ∏", sub("Z≠X"), " λ", sub("Z→U"), "(u)"),
    ledger("Pi message", states, pi),
    h("h3.lambda", {}, "λ, up from X to U"),
    formula("λ", sub("X→U"), "(u) ∝ ∑", sub("x,v"), " P(x | u, v) · λ(x) · ∏", sub("j"), " π", sub("Vⱼ→X"), "(vⱼ)"),
    note("The Vⱼ are the other parents of X."),
    ledger("Lambda message", states, lambda),
    sums("sum", terms),
  ]
}

function fold(key, title, ...content) {
  return h(
    "details",
    { "data-key": `fold ${key}` },
    h("summary", { "data-key": `summary ${key}`, class: key }, title),
    content,
  )
}

/** Arithmetic down the page, with a column for each state. */
function ledger(label, states, lines) {
  if (states.length > MOST_COLUMNS && states.length <= MOST_IN_PARTS) {
    const half = Math.ceil(states.length / 2)
    return [[0, half], [half]].map((part) =>
      ledger(
        label,
        states.slice(...part),
        lines.map((line) => ({ ...line, texts: line.texts.slice(...part) })),
      ),
    )
  }
  const line = ({ label, sign, texts, total, tone }) =>
    h(
      total ? "tr.total" : "tr",
      {},
      h("th", { title: label }, h("div.name", { class: tone }, h("span.sign", {}, sign), label)),
      texts.map((text) => h("td.number", {}, text)),
    )
  return h(
    "div.scroller",
    { "data-key": `ledger ${label} ${states[0]}` },
    h(
      "table.ledger",
      { "aria-label": label },
      h(
        "tr",
        {},
        h("td"),
        states.map((state) => h("th.number", { title: state }, h("div.name", {}, state))),
      ),
      lines.map(line),
    ),
  )
}

function sums(name, { over, sums, more }) {
  const row = (words, numbers) => h("div.term", {}, h("span.muted", {}, words), h("span", {}, numbers))
  return [
    note(`One term for each case of ${over.join(", ")}, largest first.`),
    sums.map(({ state, total, terms, others, rest }) =>
      h(
        "div.sum",
        {},
        h("div.term.total", {}, h("span", {}, `${name}(${state})`), h("span", {}, total)),
        terms.map(({ given, factors, value }) => row(given.join(", "), `${factors.join(" × ")} = ${value}`)),
        others && row(others, rest),
      ),
    ),
    more > 0 && note(`And likewise for ${more.toLocaleString("en")} more states.`),
  ]
}

function bars(kind, letter, values) {
  const most = Math.max(...values)
  return h(
    "span.bars",
    { class: kind, role: "img", "aria-label": `${kind} ${values.map((value) => value.toFixed(2)).join(", ")}` },
    letter,
    h(
      "span",
      {},
      values.map((value) => h("i", { style: `height: ${(100 * value) / most}%` })),
    ),
  )
}
