import { createElement as h, useState } from "react";
import { createRoot } from "react-dom/client";

const asPhone = (text) => text.replace(/\D/g, "").replace(/^(\d{3})(\d{3})(\d{1,4}).*/, "($1) $2-$3");

function Form() {
  const [state, setState] = useState({ name: "old", phone: "", day: "", level: "1", size: "s", gift: false, blurs: 0 });
  window.readState = () => state;
  const set = (change) => setState((current) => ({ ...current, ...change }));
  const bind = (id, clean = (value) => value) => ({
    id,
    value: state[id],
    onChange: (event) => set({ [id]: clean(event.target.value) }),
  });
  const submit = (event) => {
    event.preventDefault();
    set({ submitted: state.name });
  };
  return h(
    "form",
    { onSubmit: submit },
    h("input", { ...bind("name"), onBlur: () => set({ blurs: state.blurs + 1 }) }),
    h("input", bind("phone", asPhone)),
    h("input", { id: "frozen", value: "fixed", onChange() {} }),
    h("input", { ...bind("day"), type: "date" }),
    h("input", { ...bind("level"), type: "range" }),
    h("select", bind("size"), h("option", { value: "s" }, "Small"), h("option", { value: "l" }, "Large")),
    h("input", { id: "gift", type: "checkbox", checked: state.gift, onChange: (e) => set({ gift: e.target.checked }) }),
    h("button", { type: "submit" }, "Save"),
  );
}

createRoot(document.querySelector("#app")).render(h(Form));
