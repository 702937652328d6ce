import AutoComplete from "antd/es/auto-complete";
import Checkbox from "antd/es/checkbox";
import DatePicker from "antd/es/date-picker";
import Form from "antd/es/form";
import InputNumber from "antd/es/input-number";
import Radio from "antd/es/radio";
import Select from "antd/es/select";
import Slider from "antd/es/slider";
import Switch from "antd/es/switch";
import { CITIES, ROOMS, show } from "./common.jsx";

const optionsOf = (labels) => labels.map((label) => ({ label, value: label.toLowerCase() }));
const field = (label, widget) => (
  <Form.Item label={label} htmlFor={label} style={{ margin: 0 }}>
    {widget}
  </Form.Item>
);

show({ City: "lima", Stops: ["lima"], Volume: 10 }, (bind) => (
  <>
    {field("City", <Select id="City" options={optionsOf(CITIES)} {...bind("City")} />)}
    {field("Room", <Select id="Room" options={optionsOf(ROOMS)} {...bind("Room")} />)}
    {field("Suite", <Select id="Suite" showSearch options={optionsOf(ROOMS)} {...bind("Suite")} />)}
    {field("Stops", <Select id="Stops" mode="multiple" options={optionsOf(CITIES)} {...bind("Stops")} />)}
    {field("Note", <AutoComplete id="Note" options={CITIES.map((value) => ({ value }))} {...bind("Note")} />)}
    {field("Alerts", <Switch id="Alerts" {...bind("Alerts")} />)}
    <Checkbox onChange={(event) => bind("Gift").onChange(event.target.checked)}>Gift</Checkbox>
    <Radio.Group
      aria-label="Payment"
      optionType="button"
      options={["Card", "Cash"]}
      onChange={(event) => bind("Payment").onChange(event.target.value)}
    />
    {field("Guests", <InputNumber id="Guests" {...bind("Guests")} />)}
    <Slider ariaLabelForHandle="Volume" defaultValue={10} onChangeComplete={bind("Volume").onChange} />
    {field("Arrival", <DatePicker id="Arrival" onChange={(_, text) => bind("Arrival").onChange(text)} />)}
  </>
));
