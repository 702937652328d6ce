import {
  Combobox,
  ComboboxInput,
  ComboboxOption,
  ComboboxOptions,
  Field,
  Label,
  Listbox,
  ListboxButton,
  ListboxOption,
  ListboxOptions,
  Switch,
} from "@headlessui/react";
import { CITIES, show } from "./common.jsx";

const popup = { anchor: "bottom start", style: { background: "white" } };
const optionsOf = (Option, labels) =>
  labels.map((label) => (
    <Option key={label} value={label}>
      {label}
    </Option>
  ));
const listbox = (name, props, caption) => (
  <Field>
    <Label>{name}</Label>
    <Listbox {...props}>
      <ListboxButton>{caption}</ListboxButton>
      <ListboxOptions {...popup}>{optionsOf(ListboxOption, CITIES)}</ListboxOptions>
    </Listbox>
  </Field>
);

show({ City: "Lima", Stops: ["Lima", "Rome"], Origin: null, query: "", Alerts: false }, (bind) => (
  <>
    {listbox("City", bind("City"), bind("City").value)}
    {listbox("Stops", { multiple: true, ...bind("Stops") }, `${bind("Stops").value.length} chosen`)}
    <Field>
      <Label>Origin</Label>
      <Combobox {...bind("Origin")}>
        <ComboboxInput onChange={(event) => bind("query").onChange(event.target.value)} />
        <ComboboxOptions {...popup}>
          {optionsOf(
            ComboboxOption,
            CITIES.filter((city) => city.includes(bind("query").value)),
          )}
        </ComboboxOptions>
      </Combobox>
    </Field>
    <Field>
      <Label>Alerts</Label>
      <Switch checked={bind("Alerts").value} onChange={bind("Alerts").onChange} style={{ width: 40, height: 20 }} />
    </Field>
  </>
));
