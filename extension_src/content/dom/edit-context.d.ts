// The parts of the EditContext API that are used here. TypeScript's DOM library does not describe it.

interface EditContext extends EventTarget {
  readonly selectionStart: number;
  readonly selectionEnd: number;
  updateText(start: number, end: number, text: string): void;
  updateSelection(start: number, end: number): void;
}

declare var TextUpdateEvent: new (type: string, init: object) => Event;
