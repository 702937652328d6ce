// Lookups into the generated protocol.d.ts.

import type { Commands, FrameEvents, Operations } from "./protocol.js";

export type CommandName = keyof Commands;
export type CommandArgs<Name extends CommandName> = Commands[Name]["args"];
export type CommandResult<Name extends CommandName> = Commands[Name]["result"];

export type OperationName = keyof Operations;
export type OperationArgs<Name extends OperationName> = Operations[Name]["args"];
export type OperationResult<Name extends OperationName> = Operations[Name]["result"];

export type FrameEventName = keyof FrameEvents;
export type FrameEventData<Name extends FrameEventName> = FrameEvents[Name]["args"];
export type FrameEventResult<Name extends FrameEventName> = FrameEvents[Name]["result"];
