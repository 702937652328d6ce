// The interface that platform/chrome/content.js and platform/firefox/content.js implement.

import type { Evaluation } from "../shared/protocol.js";

export type PageFunction = (node: Node | undefined) => unknown;

export interface ContentPlatform {
  runtime: Pick<typeof chrome.runtime, "connect" | "id" | "lastError" | "onMessage" | "sendMessage">;
  /** Open or closed. */
  shadowRootOf(element: Element): ShadowRoot | null;
  /** A value that the page's own scripts may read. */
  cloneIntoPage<T>(value: T): T;
  /** The id of an iframe element's frame, where the browser tells it. */
  frameIdOf?(frame: Element): number;
  /** The element on which a context menu was opened, where the browser tells it. */
  menuTarget?(targetElementId: number): Element | null;
  /** Whether `execCommand` fires `beforeinput` by itself. */
  editingCommandsFireBeforeInput: boolean;
  /** Whether the scroll to a moved caret waits for the next animation frame. */
  scrollsToCaretLate: boolean;
  /** Whether a `navigate` event is `userInitiated` for the browser's own Back and Forward. */
  tellsWhoTraverses: boolean;
  /** Whether a new download opens a panel that takes the keyboard. */
  hasDownloadsPanel: boolean;
  /** Whether the background can load a page's `blob:` URL in a tab. */
  tabsOpenBlobs: boolean;
  /** Selects in an input that has no `setSelectionRange`. */
  selectWithoutRangeApi(input: HTMLInputElement, start: number, end: number): void;
  /** Running code in the page's main world, where a content script can do that. */
  mainWorld?: {
    /** `onInsert` is given any node that this is about to put into the page. */
    compile(source: string, onInsert: (node: Node) => void): Promise<PageFunction>;
    run(compiled: PageFunction, node: Node | undefined): Promise<Evaluation>;
  };
}
