// The entry of the hooks that also run where there is a debugger, which cannot do their work. Most keep the browser's
// own prompts and popups off the person's screen. Each installs itself.

import { on } from "./channel.js";
import { listen, unhook } from "./patching.js";

import "./hooks/edit-timers.js";
import "./hooks/navigation-prompts.js";
import "./hooks/permissions.js";
import "./hooks/popups.js";
import "./hooks/prompts.js";
import "./hooks/undo-timers.js";

on("releasePrompts", unhook);
// The build wraps the script in a check for this, so that the hooks are installed only once.
listen("browser-bridge-prompts-hooked", (event) => event.preventDefault());
