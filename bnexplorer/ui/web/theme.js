// Light or dark: as last chosen, or else as JupyterLab is or the system prefers.

import { iconButton, storage } from "./dom.js"

const THEME_KEY = "bnexplorer-theme"

export function chosenTheme() {
  const { jpThemeLight } = document.body.dataset
  const dark = jpThemeLight ? jpThemeLight === "false" : matchMedia("(prefers-color-scheme: dark)").matches
  return storage("localStorage")?.getItem(THEME_KEY) ?? (dark ? "dark" : "light")
}

export function themeButton(page) {
  const apply = (theme) => {
    page.dataset.theme = theme
    // A canvas cannot follow CSS by itself.
    window.dispatchEvent(new Event("bnexplorer-theme"))
  }
  apply(chosenTheme())
  return iconButton("theme", "Switch between light and dark", () => {
    apply(page.dataset.theme === "dark" ? "light" : "dark")
    storage("localStorage")?.setItem(THEME_KEY, page.dataset.theme)
  })
}

/** From a tone's name to its colour, for a canvas. */
export function palette(element) {
  const [style, colours] = [getComputedStyle(element), {}]
  return (tone) => tone && (colours[tone] ??= style.getPropertyValue(`--${tone}`).trim())
}
