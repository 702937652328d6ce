import Autocomplete from "@mui/material/Autocomplete";
import Checkbox from "@mui/material/Checkbox";
import FormControlLabel from "@mui/material/FormControlLabel";
import MenuItem from "@mui/material/MenuItem";
import Radio from "@mui/material/Radio";
import RadioGroup from "@mui/material/RadioGroup";
import Slider from "@mui/material/Slider";
import Switch from "@mui/material/Switch";
import TextField from "@mui/material/TextField";
import { CITIES, show } from "./common.jsx";

const initial = { City: "", Tours: ["Lima"], Origin: "Lima", Stops: ["Lima"], Note: "", Volume: 10 };

show(initial, (bind) => {
  const second = (name) => (_, value) => bind(name).onChange(value);
  const select = (name, multiple) => (
    <TextField
      select
      label={name}
      value={bind(name).value}
      onChange={(event) => bind(name).onChange(event.target.value)}
      slotProps={{ select: { multiple } }}
    >
      {CITIES.map((city) => (
        <MenuItem key={city} value={city}>
          {city}
        </MenuItem>
      ))}
    </TextField>
  );
  const search = (name) => ({ options: CITIES, renderInput: (props) => <TextField {...props} label={name} /> });
  return (
    <>
      {select("City", false)}
      {select("Tours", true)}
      <Autocomplete {...search("Origin")} value={bind("Origin").value} onChange={second("Origin")} />
      <Autocomplete {...search("Stops")} multiple value={bind("Stops").value} onChange={second("Stops")} />
      <Autocomplete {...search("Note")} freeSolo onInputChange={second("Note")} />
      <FormControlLabel label="Alerts" control={<Switch onChange={second("Alerts")} />} />
      <FormControlLabel label="Gift" control={<Checkbox onChange={second("Gift")} />} />
      <RadioGroup aria-label="Payment" onChange={second("Payment")}>
        <FormControlLabel label="Card" value="card" control={<Radio />} />
        <FormControlLabel label="Cash" value="cash" control={<Radio />} />
      </RadioGroup>
      <Slider aria-label="Volume" defaultValue={10} onChangeCommitted={second("Volume")} />
    </>
  );
});
