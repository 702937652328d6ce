import { NumericFormat, PatternFormat } from "react-number-format";
import { show } from "./common.jsx";

show({}, (bind) => {
  const props = (name) => ({ "aria-label": name, onValueChange: ({ value }) => bind(name).onChange(value) });
  return (
    <>
      <NumericFormat {...props("Price")} defaultValue={5} prefix="$" thousandSeparator />
      <PatternFormat {...props("Phone")} format="(###) ###-####" mask="_" allowEmptyFormatting />
    </>
  );
});
