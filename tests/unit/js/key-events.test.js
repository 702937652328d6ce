import assert from "node:assert/strict";
import { test } from "node:test";
import { keyboard } from "../../../extension_src/platform/chrome/input.js";

const key = (name, more) => ({ key: name, code: name, keyCode: 0, text: "", location: 0, ...more });

/** The events that Chrome's debugger is sent for a keystroke. */
async function eventsOf(stroke) {
  const events = [];
  const sendCommand = async (_target, method, params) => {
    assert.equal(method, "Input.dispatchKeyEvent");
    events.push(params);
  };
  globalThis.chrome = { debugger: { sendCommand } };
  await keyboard.press({ id: 1 }, { held: [], command: "", ...stroke });
  return events;
}

const summary = (events) => events.map((event) => `${event.type} ${event.key} ${event.modifiers}`);

test("a key that types sends its text with the press alone", async () => {
  const events = await eventsOf(key("a", { code: "KeyA", keyCode: 65, text: "a" }));
  assert.deepEqual(summary(events), ["keyDown a 0", "keyUp a 0"]);
  assert.deepEqual(
    events.map((event) => [event.code, event.windowsVirtualKeyCode, event.text]),
    [
      ["KeyA", 65, "a"],
      ["KeyA", 65, undefined],
    ],
  );
});

test("modifiers go down in order and come up in reverse, and each event has those that are held", async () => {
  assert.deepEqual(summary(await eventsOf(key("Z", { held: [key("Control"), key("Shift")] }))), [
    "rawKeyDown Control 2",
    "rawKeyDown Shift 10",
    "rawKeyDown Z 10",
    "keyUp Z 10",
    "keyUp Shift 2",
    "keyUp Control 0",
  ]);
});

test("a modifier pressed alone is held only between its two events", async () => {
  for (const [name, bit] of Object.entries({ Alt: 1, Control: 2, Meta: 4, Shift: 8 })) {
    assert.deepEqual(summary(await eventsOf(key(name))), [`rawKeyDown ${name} ${bit}`, `keyUp ${name} 0`]);
  }
});

test("an editing command is named only where the browser would not run it by itself", async () => {
  const commandsOf = async (needsCommand) => {
    const events = await eventsOf(key("c", { held: [key("Meta")], command: "copy", needsCommand }));
    return events.flatMap((event) => event.commands ?? []);
  };
  assert.deepEqual(await commandsOf(true), ["copy"]);
  assert.deepEqual(await commandsOf(false), []);
});

test("only a key of the numeric keypad is marked as one", async () => {
  assert.equal((await eventsOf(key("7", { location: 3 })))[0].isKeypad, true);
  assert.equal((await eventsOf(key("Shift", { location: 1 })))[0].isKeypad, false);
});
