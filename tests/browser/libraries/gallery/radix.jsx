import * as Checkbox from "@radix-ui/react-checkbox";
import * as RadioGroup from "@radix-ui/react-radio-group";
import * as Select from "@radix-ui/react-select";
import * as Slider from "@radix-ui/react-slider";
import * as Switch from "@radix-ui/react-switch";
import { CITIES, show } from "./common.jsx";

const box = { display: "block", width: 20, height: 20, background: "navy" };

show({}, (bind) => (
  <>
    <Select.Root onValueChange={bind("City").onChange}>
      <Select.Trigger aria-label="City">
        <Select.Value placeholder="Choose" />
      </Select.Trigger>
      <Select.Portal>
        <Select.Content style={{ background: "white" }}>
          <Select.Viewport>
            {CITIES.map((city) => (
              <Select.Item key={city} value={city.toLowerCase()}>
                <Select.ItemText>{city}</Select.ItemText>
              </Select.Item>
            ))}
          </Select.Viewport>
        </Select.Content>
      </Select.Portal>
    </Select.Root>
    <Switch.Root aria-label="Alerts" style={box} onCheckedChange={bind("Alerts").onChange} />
    <Checkbox.Root aria-label="Gift" style={box} onCheckedChange={bind("Gift").onChange} />
    <RadioGroup.Root aria-label="Payment" onValueChange={bind("Payment").onChange}>
      <RadioGroup.Item aria-label="Card" value="card" style={box} />
      <RadioGroup.Item aria-label="Cash" value="cash" style={box} />
    </RadioGroup.Root>
    <Slider.Root
      defaultValue={[10]}
      onValueCommit={([value]) => bind("Volume").onChange(value)}
      style={{ position: "relative", display: "flex", height: 20 }}
    >
      <Slider.Track style={{ flexGrow: 1, background: "silver" }} />
      <Slider.Thumb aria-label="Volume" style={box} />
    </Slider.Root>
  </>
));
