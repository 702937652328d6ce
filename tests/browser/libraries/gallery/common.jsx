// What the gallery's React pages share.

import { useState } from "react";
import { createRoot } from "react-dom/client";

export const CITIES = ["Bergen", "Lima", "Oslo", "Oslo Airport", "Rome"];
export const ROOMS = Array.from({ length: 300 }, (_, index) => `Room ${index}`);

/** Draws `widgets(bind)` in a form. `bind(name)` gives a widget's value and setter, and `readState()` all values. */
export function show(initial, widgets) {
  function Form() {
    const [state, setState] = useState(initial);
    window.readState = () => state;
    const bind = (name) => ({
      value: state[name],
      onChange: (value) => setState((current) => ({ ...current, [name]: value })),
    });
    return <form style={{ display: "grid", gap: 16, width: 420, margin: 20 }}>{widgets(bind)}</form>;
  }
  createRoot(document.querySelector("#app")).render(<Form />);
}
