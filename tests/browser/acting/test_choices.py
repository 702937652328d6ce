"""Comboboxes, listboxes and checkboxes that a page builds itself, judged by what the page took."""

import pytest

modes = pytest.mark.parametrize("mode", ["auto", "dom"])

# `strict` keeps only an option, as the text goes back when the field is left.
COMBOBOXES = """<form onsubmit="sent = {...picked, q: q.value}; return false">
<input id=strict role=combobox aria-label=City><input id=free role=combobox aria-label=Street>
<input id=q type=search role=combobox aria-label=Search><button>Send</button></form><script>
picked = {};
for (const field of document.querySelectorAll("input")) {
  const list = document.body.appendChild(Object.assign(document.createElement("ul"), {id: `${field.id}-list`, role: "listbox"}));
  list.style.position = "absolute";
  field.setAttribute("aria-controls", list.id);
  const close = () => { list.replaceChildren(); field.ariaExpanded = false; };
  close();
  field.oninput = field.onclick = () => {
    field.ariaExpanded = true;
    list.innerHTML = ["Paris", "Parma", "Perth"].filter((name) => name.toLowerCase().startsWith(field.value.toLowerCase()))
      .map((name) => `<li role=option><b>${name.slice(0, 3)}</b>${name.slice(3)}`).join("");
  };
  list.onmousedown = (event) => {
    event.preventDefault();
    field.value = picked[field.id] = event.target.closest("li").textContent;
    close();
  };
  field.onblur = () => { close(); if (field == strict) field.value = picked.strict ?? ""; };
}</script>"""


@modes
def test_a_combobox_gets_an_option_or_keeps_free_text(agent, site, mode):
    agent.open(site.page(COMBOBOXES))
    values = {"City": "parma", "Street": "Par", "Search": "Perth"}
    fields = [{"name": name, "value": value} for name, value in values.items()]
    assert "was pressed" not in agent.call("fill_form", fields=fields, submit=True, inputMode=mode)
    assert agent.evaluate("[sent, free.value]") == [{"strict": "Parma", "q": "Perth"}, "Par"]
    error = agent.fails("fill_form", fields=[{"name": "City", "value": "Par"}], inputMode=mode)
    assert "not_found" in error and '"Paris"' in error
    assert agent.evaluate("[picked.strict, strict.value]") == ["Parma", "Parma"]

    assert "no option is chosen" in agent.call("fill", name="City", text="Pe", inputMode=mode)
    agent.call("click", name="Perth", role="option", inputMode=mode)
    agent.call("fill", name="Street", text="Paris", inputMode=mode)
    agent.call("fill", name="Search", text="Paris", inputMode=mode)
    assert agent.evaluate("picked") == {"strict": "Perth", "free": "Paris"}
    assert agent.evaluate("[document.activeElement.id, q.value, q.ariaExpanded]") == ["q", "Paris", "true"]


def test_a_palette_runs_no_command_for_a_fill(agent, site):
    agent.open(
        site.page("""<input role=combobox aria-label=Command aria-expanded=true aria-controls=list>
        <ul id=list role=listbox onclick="ran = true"><li role=option>Delete all</ul>""")
    )
    agent.call("fill", name="Command", text="Delete all")
    assert agent.evaluate("[window.ran, document.activeElement.value]") == [None, "Delete all"]


def test_a_list_that_draws_only_the_rows_in_view(agent, site):
    agent.open(
        site.page("""<button id=seat role=combobox aria-expanded=false aria-controls=list>None</button>
        <div id=list role=listbox hidden style="height: 100px; overflow: auto"><div id=rows></div></div><script>
        const show = (open) => { list.hidden = !open; seat.ariaExpanded = open; list.onscroll(); };
        list.onscroll = () => {
          const first = Math.floor(list.scrollTop / 20);
          rows.style = `box-sizing: border-box; height: 2000px; padding-top: ${first * 20}px`;
          rows.innerHTML = [0, 1, 2, 3, 4, 5].filter((row) => first + row < 100)
            .map((row) => `<div role=option style="height: 20px">Seat ${first + row}</div>`).join("");
        };
        seat.onclick = () => show(list.hidden);
        onkeydown = (event) => event.key == "Escape" && show(false);
        list.onclick = (event) => { seat.textContent = event.target.textContent; show(false); };</script>""")
    )
    for choice, expected in [({"labels": ["Seat 99"]}, 99), ({"labels": ["Seat 7"]}, 7), ({"indexes": [40]}, 40)]:
        agent.call("select", selector="#seat", **choice)
        assert agent.evaluate("seat.textContent") == f"Seat {expected}"
    assert "and 60 more" in agent.fails("select", selector="#seat", labels=["Seat 100"])
    assert agent.evaluate("list.hidden")


def test_links_with_ticks_end_as_the_given_set(agent, site):
    tick = '<svg width=9 height=9><circle r="9" /></svg>'
    links = "".join(
        f'<a href="/{name}" id={name} class={state}>{tick}{name}<div>About {name}</div></a>'
        for name, state in {"red": "on", "green": "on", "blue": "off"}.items()
    )
    agent.open(
        site.page(f"""<style>a {{ display: block }} a:not(.on) svg {{ visibility: hidden }}</style>
        <div id=tags role=combobox tabindex=0 aria-expanded=false>Tags<div id=list role=listbox hidden>{links}</div></div>
        <script>const show = (open) => {{ list.hidden = !open; tags.ariaExpanded = open; }};
        tags.onclick = (event) => {{ event.preventDefault(); show(true); event.target.closest("a")?.classList.toggle("on"); }};
        tags.onkeydown = (event) => event.key == "Escape" && show(false);</script>""")
    )
    for labels in (["green", "blue"], ["red", "green", "blue"], ["red"], []):
        agent.call("select", selector="#tags", labels=labels)
        assert agent.evaluate("[[...document.querySelectorAll('.on')].map((a) => a.id), list.hidden]") == [labels, True]


@pytest.mark.parametrize(
    "rename",
    [
        "option.firstChild.ariaLabel = 'A tooltip'",
        "option.ariaLabel = `${option.ariaSelected == 'true' ? 'Remove' : 'Add'} ${option.textContent}`",
        "option.lastChild.textContent = option.ariaSelected == 'true' ? ' (selected)' : ''",
    ],
)
def test_an_option_whose_name_changes_as_it_is_pressed_stays_chosen(agent, site, rename):
    options = "".join(
        f"<li role=option id={name} aria-selected={str(name == 'Red').lower()}><span>{name}</span><span></span>"
        for name in ("Red", "Green", "Blue")
    )
    agent.open(
        site.page(f"""<ul id=list role=listbox aria-label=Colours aria-multiselectable=true>{options}</ul><script>
        list.onclick = ({{target}}) => {{
          const option = target.closest("li");
          option.ariaSelected = option.ariaSelected != "true";
          {rename};
        }}</script>""")
    )
    agent.call("select", name="Colours", labels=["Green", "Blue"])
    assert agent.evaluate("[...list.querySelectorAll('[aria-selected=true]')].map((one) => one.id)") == [
        "Green",
        "Blue",
    ]


def test_a_select_that_refuses_is_no_success_and_one_for_keys_gets_keys(agent, site):
    agent.open(
        site.page("""<div id=stuck role=combobox tabindex=0 aria-controls=sizes onclick="sizes.hidden = false">Small</div>
        <ul id=sizes role=listbox hidden onclick="hidden = true"><li role=option>Small<li role=option>Large</ul>
        <ul id=keyed role=listbox tabindex=0><li id=a role=option aria-selected=false>A<li id=b role=option aria-selected=false>B</ul>
        <script>let active;
        keyed.onkeydown = ({key}) => {
          if (key == "ArrowDown") keyed.setAttribute("aria-activedescendant", (active = active ? b : a).id);
          if (key == "Enter") active.ariaSelected = true;
        };</script>""")
    )
    assert agent.fails("select", selector="#stuck", labels=["Large"]).startswith("value_rejected")
    agent.call("select", selector="#keyed", labels=["B"])
    assert agent.evaluate("[a.ariaSelected, b.ariaSelected]") == ["false", "true"]


@modes
def test_a_checkbox_under_what_draws_it(agent, site, mode):
    drawn = '<span style="position: absolute; inset: 0; background: silver"></span>'
    wrapper = 'style="position: relative; width: 40px; height: 20px"'
    agent.open(
        site.page(f"""<div {wrapper} onclick="wifi.checked = !wifi.checked"><input id=wifi type=checkbox aria-label=Wifi>{drawn}</div>
        <div {wrapper}><input id=sound type=checkbox aria-label=Sound>{drawn}</div>
        <div style="position: relative"><input id=locked type=checkbox aria-label=Locked></div>
        <div id=banner style="position: absolute; margin-top: -20px; width: 99%; height: 20px"></div>""")
    )
    agent.call("fill_form", fields=[{"name": name, "value": True} for name in ("Wifi", "Sound")], inputMode=mode)
    assert agent.fails("set_checked", name="Locked", checked=True, timeoutMs=1000, inputMode=mode).startswith("covered")
    assert agent.evaluate("[wifi.checked, sound.checked, locked.checked]") == [True, True, False]


@pytest.mark.parametrize(
    "radio", ["<input type=radio name={0} aria-label={0}>", "<b role=radio aria-checked=false>{0}</b>"]
)
def test_radio_buttons_that_only_a_script_makes_a_group(agent, site, radio):
    agent.open(
        site.page(f"""<div id=sizes>{"".join(map(radio.format, ["Small", "Large", "No"]))}</div>
        <label><input type=radio name=gift>Yes</label><label><input type=radio name=gift>No</label><script>
        sizes.onclick = ({{target}}) => {{
          for (const one of sizes.children) one.ariaChecked = one.checked = one == target;
          kept = target.ariaLabel ?? target.textContent;
        }}</script>""")
    )
    for label in ("Large", "No"):
        agent.call("fill", name="Small", text=label)
        assert agent.evaluate("kept") == label
    assert agent.evaluate("document.querySelector('[name=gift]:checked')") is None


@modes
@pytest.mark.parametrize("tool", ["fill", "fill_form"])
def test_a_select_that_drops_its_text_only_at_a_press_elsewhere(agent, site, tool, mode):
    agent.open(
        site.page("""<div id=popup style="position:fixed;inset:20px"><div><label>City <input id=city type=search
         role=combobox aria-expanded=false aria-controls=list value=Rome></label></div>
        <ul id=list role=listbox style="position:absolute"></ul></div><script>kept = "Rome";
        const close = () => { list.replaceChildren(); city.ariaExpanded = false; city.value = kept };
        city.oninput = city.onclick = () => {
          list.innerHTML = "<li role=option>Paris<li role=option>Rome";
          city.ariaExpanded = true;
        };
        onmousedown = ({target}) => {
          if (target.role == "option") kept = target.textContent;
          if (target == popup || !popup.contains(target)) popup.remove();
          else if (target != city) close();
        }</script>""")
    )
    arguments = (
        {"name": "City", "text": "Paris"} if tool == "fill" else {"fields": [{"name": "City", "value": "Paris"}]}
    )
    agent.call(tool, **arguments, inputMode=mode)
    assert agent.evaluate("[kept, popup.isConnected]") == ["Paris", True]


def test_choosing_after_a_fill_is_no_lost_value(agent, site):
    agent.open(site.page(COMBOBOXES + "<script>free.onmousedown = () => { free.value = '' }</script>"))
    agent.call("fill_form", fields=[{"name": "Street", "value": "Par"}])
    assert "took back" not in agent.call("select", name="Street", labels=["Perth"]) + agent.call("snapshot")
    assert agent.evaluate("picked") == {"free": "Perth"}


def test_a_refusal_names_the_way_on_for_a_full_select_and_a_new_value(agent, site):
    agent.open(
        site.page("""<input id=field role=combobox aria-label=Tags aria-controls=list aria-expanded=true>
        <ul id=list role=listbox aria-multiselectable=true><li role=option aria-selected=true>Red
        <li role=option aria-selected=false>Blue</ul>""")
    )
    assert "empty it with `[]`" in agent.fails("select", name="Tags", labels=["Blue"])
    assert "`pressEnter`" in agent.fails("select", name="Tags", labels=["Green"])


def test_a_select_that_points_to_its_own_value_while_it_is_closed(agent, site):
    agent.open(
        site.page("""<div id=box role=combobox tabindex=0 aria-label=Vendor aria-expanded=false aria-controls=shown>
        <button>&times;</button><span id=shown role=textbox aria-readonly=true><span>Acme</span></span></div>
        <ul id=list role=listbox hidden><li role=option>Acme<li role=option>Bolt</ul><script>
        const show = (isOpen) => {
          list.hidden = !isOpen;
          box.ariaExpanded = isOpen;
          box.setAttribute("aria-controls", isOpen ? "list" : "shown");
        };
        box.onclick = () => show(true);
        list.onclick = ({target}) => { shown.innerHTML = `<span>${kept = target.textContent}</span>`; show(false) }
        </script>""")
    )
    agent.call("select", name="Vendor", labels=["Bolt"])
    assert agent.evaluate("kept") == "Bolt"


def test_a_combobox_around_its_text_box_and_an_arrow_that_is_an_input(agent, site):
    agent.open(
        site.page("""<div id=box role=combobox aria-label=Zone aria-expanded=false aria-owns=list>
        <input readonly value="v" role=presentation size=1><input id=field role=textbox value=UTC></div>
        <ul id=list role=listbox hidden><li role=option>UTC<li role=option>Asia/Tokyo</ul><script>
        const show = (isOpen) => { list.hidden = !isOpen; box.ariaExpanded = isOpen };
        box.onclick = () => show(true);
        list.onclick = ({target}) => { field.value = kept = target.textContent; show(false) }</script>""")
    )
    agent.call("select", name="Zone", labels=["Asia/Tokyo"])
    assert agent.evaluate("kept") == "Asia/Tokyo"


def test_a_row_that_cannot_be_chosen_is_not_offered(agent, site):
    agent.open(
        site.page("""<ul role=listbox aria-label=Task><li role=option aria-disabled=true>Searching
        <li role=option>Fix login</ul>""")
    )
    assert 'Pick from: "Fix login".' in agent.fails("select", name="Task", labels=["Nope"])


@pytest.mark.parametrize(("label", "kept"), [("alice (Alice Wong)", "user 7"), ("carol (Carol Diaz)", None)])
def test_a_row_that_repeats_the_search_is_taken_only_where_there_is_no_option(agent, site, label, kept):
    agent.open(
        site.page("""<div style="border: 1px solid"><span id=chip></span><input id=field aria-label=Cc></div>
        <div id=list style="position: absolute; cursor: pointer" hidden></div><script>
        field.oninput = () => {
          list.hidden = !field.value;
          list.innerHTML = `<div>${field.value}</div>`;
          if (field.value == "alice") list.innerHTML += "<div data-value='user 7'>alice (Alice Wong)</div>";
        };
        list.onclick = ({target}) => {
          kept = target.dataset.value ?? target.textContent;
          [chip.textContent, field.value, list.hidden] = [target.textContent, "", true];
        }</script>""")
    )
    result = agent.call("select", name="Cc", labels=[label])
    assert agent.evaluate("kept") == (kept or label)
    assert ("as a new value" in result) == (not kept)


def test_a_widget_that_is_drawn_before_its_select_and_has_no_choice_yet(agent, site):
    page = agent.open(
        site.page("""<label for=zone>Zone</label><div style="border: 1px solid"><span id=chip></span>
        <input id=field role=combobox aria-controls=list aria-expanded=false placeholder=Choose>
        <ul id=list role=listbox hidden><li role=option>Midway<li role=option>Niue</ul></div>
        <select id=zone tabindex=-1 style="width: 1px; height: 1px; opacity: 0"><option>Midway<option>Niue</select>
        <script>const show = (isOpen) => { list.hidden = !isOpen; field.ariaExpanded = isOpen };
        field.onclick = () => show(true);
        list.onclick = ({target}) => { chip.textContent = kept = target.innerText; show(false) }</script>""")
    )
    assert 'value="Midway"' not in page
    agent.call("fill_form", fields=[{"name": "Zone", "value": "Midway"}])
    assert agent.evaluate("kept") == "Midway"
