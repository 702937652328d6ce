// The entry of the hooks, which run in the page's main world where there is no debugger. Each installs itself.

import { on } from "./channel.js";
import { listen, unhook } from "./patching.js";

import "./hooks/animations.js";
import "./hooks/clipboard.js";
import "./hooks/console.js";
import "./hooks/dialogs.js";
import "./hooks/emulation.js";
import "./hooks/files.js";
import "./hooks/focus.js";
import "./hooks/fulfilment.js";
import "./hooks/listeners.js";
import "./hooks/observers.js";
import "./hooks/pointer-capture.js";
import "./hooks/requests.js";
import "./hooks/selectors.js";
import "./hooks/sockets.js";
import "./hooks/timers.js";
import "./hooks/visibility.js";

on("release", unhook);
// The build wraps the script in a check for this, so that the hooks are installed only once.
listen("browser-bridge-hooked", (event) => event.preventDefault());
