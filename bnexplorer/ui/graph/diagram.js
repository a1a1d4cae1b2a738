// The cards and arrows of one network, where they are now.

import { arrowAlong, distanceTo } from "./arrows.js"

const CLEARANCE = 14
const DOT_REACH = 8

export class Diagram {
  /** @param {Shown["drawing"]} drawing */
  constructor({ edition, subject, metrics, font, nodes, cards, arcs, focus, fixed }) {
    this.edition = edition
    this.subject = subject
    this.metrics = metrics
    this.font = font
    this.nodes = nodes
    this.focus = focus
    this.fixed = fixed
    this.cards = cards.map(({ box: [left, top, width, height], ...card }) => ({
      ...card,
      ...nodes[card.index],
      width,
      height,
      ...box(left, top, width, height),
    }))
    /** By the node's number in the network, of which the diagram may show only a part. */
    this.cardOf = new Map(this.cards.map((card) => [card.index, card]))
    this.arcs = arcs.map(({ ends, points, downward }, place) => ({
      place,
      points,
      downward,
      ends: ends.map((index) => this.cardOf.get(index)),
      arrow: arrowAlong(points, downward, metrics),
    }))
  }

  /** Its arrows follow roughly, until Python has routed them. */
  move(card, left, top) {
    const [dx, dy] = [left - card.left, top - card.top]
    Object.assign(card, box(left, top, card.width, card.height))
    for (const arc of this.arcs.filter(({ ends }) => ends.includes(card))) {
      arc.points = [arc.points[0], arc.points.at(-1)].map(([x, y], end) =>
        arc.ends[end] === card ? [x + dx, y + dy] : [x, y],
      )
      arc.arrow = arrowAlong(arc.points, arc.downward, this.metrics)
    }
  }

  /** The corner nearest to the card's own at which it covers no other card. */
  freeCorner(card) {
    const others = this.cards.filter((other) => other !== card)
    const covered = (corner) => others.some((other) => overlap(other, box(...corner, card.width, card.height)))
    const beside = others.flatMap((other) => [
      [other.left - card.width - CLEARANCE, card.top],
      [other.right + CLEARANCE, card.top],
      [card.left, other.top - card.height - CLEARANCE],
      [card.left, other.bottom + CLEARANCE],
    ])
    const distance = (corner) => Math.hypot(corner[0] - card.left, corner[1] - card.top)
    return [[card.left, card.top], ...beside].sort((a, b) => distance(a) - distance(b)).find((at) => !covered(at))
  }

  bounds(others = []) {
    const parts = [...others, ...this.cards, ...this.arcs.map((arc) => arc.arrow)]
    const extreme = (side, pick) => parts.reduce((most, part) => pick(most, part[side]), parts[0]?.[side] ?? 0)
    const [left, top] = [extreme("left", Math.min), extreme("top", Math.min)]
    return { left, top, right: extreme("right", Math.max), bottom: extreme("bottom", Math.max) }
  }

  /** The box of a state's bar when it is full. */
  row(card, state) {
    const { title_height, row_height, row_gap, padding } = this.metrics
    const top = card.top + title_height + state * row_height
    return box(card.left + padding, top, card.width - 2 * padding, row_height - row_gap)
  }

  /** The card at a point and the state there, which is null on the title; or null. */
  at(x, y) {
    const card = this.cards.findLast((card) => x >= card.left && x <= card.right && y >= card.top && y <= card.bottom)
    if (!card) return null
    const { title_height, row_height, row_gap } = this.metrics
    const state = Math.floor((y - card.top - title_height + row_gap / 2) / row_height)
    const isFooter =
      state >= card.states.length && card.bottom - this.row(card, card.states.length).top > row_height / 2
    return { card, state: state < 0 || isFooter ? null : Math.min(state, card.states.length - 1) }
  }

  /** The card whose dot, from which arcs are drawn, is at a point. */
  dotAt(x, y) {
    return this.cards.find((card) => Math.hypot(x - (card.left + card.right) / 2, y - card.bottom - 2) < DOT_REACH)
  }

  /** The nearest arc within `reach` of a point, or null. */
  arcAt(x, y, reach) {
    const around = box(x - reach, y - reach, 2 * reach, 2 * reach)
    const near = this.arcs
      .filter(({ arrow }) => overlap(arrow, around))
      .map((arc) => ({ arc, distance: distanceTo(arc.arrow.line, x, y) }))
      .filter(({ distance }) => distance <= reach)
    return near.sort((a, b) => a.distance - b.distance)[0]?.arc ?? null
  }
}

export function box(left, top, width, height) {
  return { left, top, right: left + width, bottom: top + height }
}

export function overlap(one, other) {
  return one.left < other.right && one.right > other.left && one.top < other.bottom && one.bottom > other.top
}
