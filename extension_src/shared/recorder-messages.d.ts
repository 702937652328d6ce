// Between the recorder in a page and the background. These are runtime messages, which wake a worker that was ended.

import type { RecordedStep } from "./protocol.js";

/** It takes the place of an earlier one with its `id`. Without `step`, that one is withdrawn. */
export interface StepUpdate {
  id: string;
  at: number;
  step?: RecordedStep;
}

/** Answered with whether the frame is being recorded. `pageNavigates`: its own script reloads, or goes back or forward. */
export interface FromRecorder {
  recorder: { update?: StepUpdate; pageNavigates?: true };
}

export interface ToRecorder {
  stopRecording: true;
}
