import {
  Button,
  Checkbox,
  ComboBox,
  DateField,
  DateInput,
  DateSegment,
  Input,
  Label,
  ListBox,
  ListBoxItem,
  ListLayout,
  NumberField,
  Popover,
  Radio,
  RadioGroup,
  Select,
  SelectValue,
  Slider,
  SliderThumb,
  SliderTrack,
  Switch,
  Virtualizer,
} from "react-aria-components";
import { CITIES, ROOMS, show } from "./common.jsx";

const list = (labels) => (
  <Popover style={{ background: "white" }}>
    <Virtualizer layout={ListLayout} layoutOptions={{ rowHeight: 24 }}>
      <ListBox items={labels.map((id) => ({ id }))} style={{ width: 200, maxHeight: 200, overflow: "auto" }}>
        {({ id }) => <ListBoxItem>{id}</ListBoxItem>}
      </ListBox>
    </Virtualizer>
  </Popover>
);
const select = (name, labels, props) => (
  <Select {...props}>
    <Label>{name}</Label>
    <Button>
      <SelectValue />
    </Button>
    {list(labels)}
  </Select>
);
const comboBox = (name, props) => (
  <ComboBox {...props}>
    <Label>{name}</Label>
    <Input />
    <Button>▾</Button>
    {list(CITIES)}
  </ComboBox>
);

show({ Room: null, Stops: ["Lima"], Origin: "Lima" }, (bind) => (
  <>
    {select("Room", ROOMS, bind("Room"))}
    {select("Stops", CITIES, { selectionMode: "multiple", ...bind("Stops") })}
    {comboBox("Origin", bind("Origin"))}
    {comboBox("Note", { allowsCustomValue: true, onInputChange: bind("Note").onChange })}
    <Switch onChange={bind("Alerts").onChange}>Alerts</Switch>
    <Checkbox onChange={bind("Gift").onChange}>Gift</Checkbox>
    <RadioGroup onChange={bind("Payment").onChange}>
      <Label>Payment</Label>
      <Radio value="card">Card</Radio>
      <Radio value="cash">Cash</Radio>
    </RadioGroup>
    <NumberField formatOptions={{ style: "currency", currency: "USD" }} onChange={bind("Price").onChange}>
      <Label>Price</Label>
      <Input />
    </NumberField>
    <Slider defaultValue={10} onChangeEnd={bind("Volume").onChange}>
      <Label>Volume</Label>
      <SliderTrack style={{ height: 20, background: "silver" }}>
        <SliderThumb style={{ top: 10, width: 20, height: 20, background: "navy" }} />
      </SliderTrack>
    </Slider>
    <DateField onChange={(date) => bind("Arrival").onChange(String(date))}>
      <Label>Arrival</Label>
      <DateInput>{(segment) => <DateSegment segment={segment} />}</DateInput>
    </DateField>
  </>
));
