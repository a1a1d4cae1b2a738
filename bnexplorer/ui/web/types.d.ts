// `Actions` and `Shown`, by part, are made from the Python side: see `tests/scripts/messages.py`.

type Port<Name extends keyof Actions> = import("./port.js").Port<Name>

/** What a part's `render` is given. */
type Mount<Name extends keyof Actions> = { port: Port<Name>; el: HTMLElement }

/** What a host does for the scripts. */
interface Link {
  /** The parts on this screen. The first holds the others. */
  names: string[]
  parts: Record<string, { render(mount: any): void; sheets: number[]; symbol?: string }>
  sheets: CSSStyleSheet[]
  /** JSON. */
  read(channel: string): string
  send(message: { part: string; action: string; details: unknown }): void
  onChange(channel: string, hear: () => void): void
  onPost(hear: (message: any) => void): void
  onRemove(hear: () => void): void
  /** Once Python can hear the page. */
  onReady(hear: () => void): void
  onLost(hear: () => void): void
  /** When Python has been stopped, and the page is to start again on the work that it shows. */
  onRestart(hear: () => void): void
  /** Those of what a published page carries. */
  licences?(): string
  /** Once the connection is lost: the messages that `act` would have sent. None is sent afterwards. */
  heldBack(act: () => void): any[]
  /** Once a reload would bring the page back to life. */
  regained(): Promise<void>
  /** Whether Python has stopped answering, as in a notebook that was opened again. */
  onSilence(hear: (isSilent: boolean) => void): void
  /** Shows a Bokeh plot that a script has made. */
  embed(plot: any, element: HTMLElement): Promise<{ xAt(pixel: number): number; remove(): void }>
  /** The graph's Bokeh plot. */
  plot(): { model: any; element: HTMLElement; resize(): void }
}

declare const Bokeh: any
