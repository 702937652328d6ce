import Select from "react-select";
import AsyncSelect from "react-select/async";
import CreatableSelect from "react-select/creatable";
import { CITIES, show } from "./common.jsx";

const options = CITIES.map((label) => ({ label, value: label.toLowerCase() }));
const load = (text, answer) => {
  setTimeout(() => answer(options.filter(({ label }) => label.startsWith(text))), 600);
};

show({}, (bind) => {
  const props = (name) => ({
    "aria-label": name,
    onChange: (chosen) => bind(name).onChange(chosen.value ?? chosen.map(({ value }) => value)),
  });
  return (
    <>
      <Select {...props("City")} options={options} defaultValue={options[1]} />
      <Select {...props("Origin")} options={options} isSearchable={false} />
      <Select {...props("Stops")} options={options} isMulti defaultValue={[options[1], options[4]]} />
      <AsyncSelect {...props("Port")} loadOptions={load} />
      <CreatableSelect {...props("Tag")} options={options} />
    </>
  );
});
