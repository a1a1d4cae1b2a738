import { h, refill } from "../../web/dom.js"
import { send, watch } from "../../web/port.js"
import { keepers } from "../../shell/keeper.js"

export const symbol = "M12 6c-2-2-5-2-9-2v14c4 0 7 0 9 2 2-2 5-2 9-2V4c-4 0-7 0-9 2zM12 6v14"

/** @param {Mount<"lessons">} mount */
export function render({ port, el }) {
  const entry = ({ name, title, summary, progress, kept }, at) =>
    h(
      "button.offer",
      {
        "aria-label": title,
        "data-key": `lesson ${at}`,
        onclick: () => (kept ? keepers.get(port.link).open(kept) : send(port, "start", { name })),
      },
      progress?.finished ? h("span.mark", {}, "✓") : h("span.muted", {}, `${at + 1}`),
      h("strong", {}, title),
      h("small.muted", {}, summary),
      progress?.words && h("small.mark", {}, progress.words),
    )
  let drawn = ""
  const draw = async () => {
    const works = (await keepers.get(port.link)?.shelf.list()) ?? []
    const lessons = withEarlier(port.read("lessons").lessons, works)
    // A button that is replaced while it is pressed loses its click.
    if (drawn === (drawn = JSON.stringify(lessons))) return
    refill(
      el,
      h("h2", {}, "Lessons"),
      h("p.summary.muted", {}, "A few minutes each. Predict first, then see."),
      h("div.offers", {}, lessons.map(entry)),
      h("p.tip.muted", {}, "A lesson of your own is a text file, which Open takes."),
    )
  }
  watch(port, draw, el)
  // Python shows nothing new when the tab is opened again, but work may have been forgotten.
  new IntersectionObserver(([{ isIntersecting }]) => isIntersecting && port.read("lessons") && draw()).observe(el)
}

/** The server knows only this visit. The browser has earlier ones, the newest first. */
export function withEarlier(lessons, works) {
  const earlier = new Map()
  for (const { name, title, lesson, edited } of works)
    if (lesson && !edited && !earlier.has(lesson.key)) earlier.set(lesson.key, { ...lesson, title, kept: name })
  const own = [...earlier.values()].filter(({ key }) => !lessons.some((it) => it.key === key))
  const resumed = (it) => !it.progress && earlier.get(it.key)?.progress.words
  return [...own, ...lessons.map((it) => (resumed(it) ? earlier.get(it.key) : it))]
}
