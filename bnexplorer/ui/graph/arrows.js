// Arrows as a line through many points and a triangle, in the units of the drawing.

const POINTS_A_BEND = 18

/** Through a route's points, leaving and reaching each one in the direction of the layout. */
export function arrowAlong(route, downward, { head_length, head_half_width }) {
  const along = downward ? 1 : 0
  const tip = route.at(-1)
  const direction = Math.sign(tip[along] - route[0][along]) || 1
  const neck = tip.with(along, tip[along] - direction * head_length)
  // A last bend inside the head would point it sideways, so that bend ends at the neck instead.
  const stops = route
    .slice(0, -1)
    .map((point, index) => (index && direction * (point[along] - neck[along]) > 0 ? neck : point))
  stops.push(neck)
  const points = [stops[0], ...stops.slice(1).flatMap((stop, index) => bend(stops[index], stop, along))]
  const wing = (side) => neck.with(1 - along, neck[1 - along] + side * head_half_width)
  const line = columns(points)
  const [xs, ys] = [
    [...line.xs, tip[0]],
    [...line.ys, tip[1]],
  ]
  return {
    line,
    head: columns([tip, wing(1), wing(-1)]),
    left: Math.min(...xs),
    right: Math.max(...xs),
    top: Math.min(...ys),
    bottom: Math.max(...ys),
  }
}

/** The point at a share of a line's length, and the line's direction there. */
export function pointOn({ xs, ys }, share) {
  const lengths = xs.slice(1).map((x, at) => Math.hypot(x - xs[at], ys[at + 1] - ys[at]))
  let [left, at] = [share * lengths.reduce((sum, length) => sum + length), 0]
  while (at < lengths.length - 1 && (left > lengths[at] || !lengths[at])) left -= lengths[at++]
  const [dx, dy] = [xs, ys].map((values) => (values[at + 1] - values[at]) / (lengths[at] || 1))
  return { x: xs[at] + dx * left, y: ys[at] + dy * left, dx, dy }
}

/** A line that runs beside this one. */
export function beside({ xs, ys }, distance) {
  return columns(
    xs.map((x, at) => {
      const [before, after] = [Math.max(at - 1, 0), Math.min(at + 1, xs.length - 1)]
      const [dx, dy] = [xs[after] - xs[before], ys[after] - ys[before]]
      const stretch = distance / (Math.hypot(dx, dy) || 1)
      return [x - dy * stretch, ys[at] + dx * stretch]
    }),
  )
}

/** The line without the points that lie too close together to be seen. */
export function coarse({ xs, ys }, nearest) {
  const points = [[xs[0], ys[0]]]
  xs.forEach((x, at) => {
    const [lastX, lastY] = points.at(-1)
    if (at === xs.length - 1 || Math.hypot(x - lastX, ys[at] - lastY) > nearest) points.push([x, ys[at]])
  })
  return columns(points)
}

export function distanceTo({ xs, ys }, x, y) {
  return Math.min(
    ...xs.slice(1).map((_, at) => {
      const [dx, dy] = [xs[at + 1] - xs[at], ys[at + 1] - ys[at]]
      const share = ((x - xs[at]) * dx + (y - ys[at]) * dy) / (dx * dx + dy * dy || 1)
      const within = Math.min(Math.max(share, 0), 1)
      return Math.hypot(xs[at] + within * dx - x, ys[at] + within * dy - y)
    }),
  )
}

/** Points after `from` on a cubic Bézier curve whose ends lie along the given axis. */
function bend(from, to, along) {
  const across = 1 - along
  if (from[across] === to[across]) return [to]
  return Array.from({ length: POINTS_A_BEND }, (_, index) => {
    // The points crowd towards the ends, where the curve turns most.
    const t = (1 - Math.cos((Math.PI * (index + 1)) / POINTS_A_BEND)) / 2
    const point = [0, 0]
    point[across] = from[across] + (to[across] - from[across]) * t * t * (3 - 2 * t)
    point[along] = from[along] + (to[along] - from[along]) * (1.5 * t * (1 - t) + t ** 3)
    return point
  })
}

function columns(points) {
  return { xs: points.map(([x]) => x), ys: points.map(([, y]) => y) }
}
