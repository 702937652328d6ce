"""Widgets whose markup tells less than the truth about their state, judged by the page's own state."""

import pytest

from tests.support.agent import ref_of

# Draws the first choice and a count of the rest, and does not say that it takes several.
COUNTED_CHIPS = """<div style="border: 1px solid; width: 300px" id=box><span id=chips></span>
<input id=field style="border: 0" role=combobox aria-label=Stops aria-controls=list aria-expanded=false></div>
<ul id=list role=listbox hidden><li role=option>Lima<li role=option>Oslo<li role=option>Rome</ul><script>
held = ["Lima", "Oslo"], several = true;
const show = (open) => { list.hidden = !open; field.ariaExpanded = open; };
const draw = () => {
  chips.innerHTML = (held[0] ? `<b>${held[0]}</b>` : "") + (held[1] ? `<i>+ ${held.length - 1}</i>` : "");
  for (const row of list.children) row.ariaSelected = held.includes(row.textContent);
};
draw();
box.onclick = () => show(true);
onkeydown = ({key}) => key == "Escape" && show(false);
list.onclick = ({target: {textContent: name}}) => {
  held = !several ? [name] : held.includes(name) ? held.filter((one) => one != name) : [...held, name];
  draw();
  show(several);
};</script>"""

# Its options are slotted, it takes no notice of Escape, and its input takes keys only to jump to an option.
SLOTTED = """<div id=host><template shadowrootmode=open><input role=combobox inputmode=none aria-label=Stops
 aria-controls=list aria-expanded=false><div id=list role=listbox aria-label=Stops aria-multiselectable=true hidden>
<slot></slot></div></template><p role=option aria-selected=true>Lima<p role=option aria-selected=false>Oslo</div>
<div><template shadowrootmode=open><div role=radiogroup aria-labelledby=title><label id=title><slot name=title>Payment</slot>
</label><slot></slot></div></template><p id=cash role=radio aria-checked=false onclick="ariaChecked = true">Cash</div>
<script>[field, list] = host.shadowRoot.children;
field.onmousedown = () => { field.ariaExpanded = list.hidden; list.hidden = !list.hidden; };
list.onclick = ({target}) => target.ariaSelected = target.ariaSelected == "false";</script>"""


def set_field(agent, name, value):
    return agent.call("fill_form", fields=[{"name": name, "value": value}])


def test_a_select_ends_with_just_what_it_was_given(agent, site):
    agent.open(site.page(COUNTED_CHIPS))
    for wanted in (["Lima"], ["Rome"], ["Rome", "Oslo"], []):
        set_field(agent, "Stops", wanted)
        assert agent.evaluate("held") == wanted
    agent.evaluate("several = false")
    agent.call("select", name="Stops", labels=["Oslo"])
    assert 'still holds "Oslo"' in agent.fails("fill_form", fields=[{"name": "Stops", "value": ""}])
    assert "still shows a choice" in agent.call("fill", name="Stops", text="")


def test_a_list_that_stays_open_with_two_selected_takes_several(agent, site):
    agent.open(site.page(f"<style>#chips {{ display: none }}</style>{COUNTED_CHIPS}"))
    for wanted in (["Lima"], ["Rome"]):
        set_field(agent, "Stops", wanted)
        assert agent.evaluate("held") == wanted


def test_a_choice_that_is_only_offered_or_awaits_a_button(agent, site):
    agent.open(
        site.page("""<input aria-label=Town onblur="value = ''" oninput="popup.innerHTML = '<p>Oslo'">
        <div id=popup style="position: absolute; top: 90px; cursor: pointer"></div>
        <button aria-haspopup=dialog onclick="ask.hidden = false">City</button>
        <div id=ask role=alertdialog hidden style="position: fixed; left: 300px">
        <button id=rome role=radio aria-checked=false onclick="ariaChecked = true">Rome</button>
        <button>Cancel</button><button onclick="city = rome.ariaChecked">OK</button></div>
        <script>onkeydown = ({key}) => { if (key == "Escape") ask.hidden = true }</script>""")
    )
    assert agent.fails("fill_form", fields=[{"name": "Town", "value": "Oslo"}]).startswith("value_rejected:")
    assert "not confirmed" in agent.call("select", name="City", labels=["Rome"])
    agent.call("click", name="OK")
    assert agent.evaluate("city") == "true"


def test_an_input_that_only_says_that_it_has_a_list(agent, site):
    agent.open(
        site.page("""<input id=city aria-label=City aria-haspopup=listbox aria-controls=menu
         oninput="menu.hidden = false" onclick="menu.hidden = false" onblur="value = held">
        <ul id=menu role=listbox hidden onmousedown="return false"><li id=oslo role=option>Oslo</ul><script>held = "";
        oslo.onclick = () => { city.value = held = held ? "" : "Oslo"; oslo.ariaSelected = !!held; menu.hidden = true };
        onkeydown = ({key}) => { if (key == "Escape") menu.hidden = true }</script>""")
    )
    agent.call("fill", name="City", text="Oslo")
    assert agent.evaluate("[held, city.readOnly = true]") == ["Oslo", True]
    set_field(agent, "City", "Oslo")
    assert agent.evaluate("held") == "Oslo"


def test_choices_that_are_slotted(agent, site):
    agent.open(site.page(SLOTTED))
    set_field(agent, "Stops", "Oslo")
    set_field(agent, "Payment", "Cash")
    chosen = "[...host.querySelectorAll('[aria-selected=true]')].map((option) => option.textContent)"
    assert agent.evaluate(f"[{chosen}, list.hidden, cash.ariaChecked]") == [["Oslo"], True, "true"]


def test_a_branch_that_only_unfolds_is_not_chosen(agent, site):
    caret = "<svg width=9 height=9><circle r=9 /></svg>"
    agent.open(
        site.page(f"""<button role=combobox aria-label=Place aria-expanded=false aria-controls=tree
         onclick="tree.hidden = false; ariaExpanded = true">None</button>
        <ul id=tree role=tree hidden><li role=treeitem aria-label=Norway aria-expanded=false
         onclick="ariaExpanded = true; leaf.hidden = false">{caret}Norway</li>
        <li id=leaf role=treeitem hidden><span style="visibility: hidden">{caret}</span>Bodo</ul>""")
    )
    assert agent.fails("select", name="Place", labels=["Norway"]).startswith("value_rejected:")


def test_a_thumb_is_released_and_its_neighbour_left_alone(agent, site):
    thumb = "role=slider tabindex=0 aria-valuemin=0 aria-valuemax=100 style='position:absolute;width:16px;height:16px'"
    agent.open(
        site.page(f"""<div id=track style="position:relative;width:500px;height:16px;margin:20px">
        <div id=low aria-label=Low {thumb}></div><div id=high aria-label=High {thumb}></div></div><script>
        const put = (thumb, value) => {{
          thumb.ariaValueNow = thumb == low ? Math.min(value, high.ariaValueNow) : value;
          thumb.style.left = thumb.ariaValueNow * 5 - 8 + "px";
        }};
        put(high, 30), put(low, 20);
        onkeydown = ({{key, target}}) => put(target, +target.ariaValueNow + ({{ArrowUp: 1, ArrowDown: -1}}[key] ?? 0));
        track.onmousedown = ({{target}}) => onmouseup = ({{clientX}}) => {{
          put(target, Math.round((clientX - track.offsetLeft) / 5));
          kept = +target.ariaValueNow, onmouseup = null;
        }};</script>""")
    )
    set_field(agent, "Low", "24")
    assert agent.evaluate("kept") == 24
    assert agent.fails("fill", name="Low", text="40").startswith("value_rejected:")
    assert agent.evaluate("high.ariaValueNow") == "30"


def test_fields_with_popups(agent, site):
    end = "role=combobox aria-haspopup=dialog aria-controls=calendar aria-expanded=false"
    agent.open(
        site.page(f"""<div aria-haspopup=dialog><input aria-label=Day onkeydown="if (event.key == 'Tab') day = value"></div>
        <p id=stay><input id=a aria-label=From {end}><input id=b aria-label=To {end}></p><div id=calendar></div>
        <input type=date aria-label=Back value=2030-01-01><input aria-label=Region oninput="ariaExpanded = true"><script>
        stay.addEventListener("focusout", ({{relatedTarget}}) => {{
          if (!stay.contains(relatedTarget) && !(a.value && b.value)) a.value = b.value = "";
        }})</script>""")
    )
    values = {"Day": "2031-02-28", "From": "2031-03-01", "To": "2031-03-09"}
    agent.call("fill_form", fields=[{"name": name, "value": value} for name, value in values.items()])
    assert agent.evaluate("[day, a.value, b.value]") == list(values.values())
    agent.call("fill", name="Day", text="2031-04-30")
    assert agent.evaluate("[day, document.activeElement.ariaLabel]") == ["2031-04-30", "Day"]
    agent.call("click", name="Back", clickCount=2)
    assert "no option is chosen" in agent.call("fill", name="Region", text="Milan")


def test_checkboxes_in_wrappers(agent, site):
    snapshot = agent.open(
        site.page("""<input id=alerts type=checkbox role=switch aria-checked=false aria-label=Alerts
         onclick="ariaChecked = ariaChecked == 'false'; return false">
        <div role=listbox><label role=option><input id=wifi type=checkbox readonly>Wifi</label></div>
        <ul role=tree><li role=treeitem><input id=pear type=checkbox aria-hidden=true>Pear<li role=treeitem>Plum</ul>
        <div role=switch id=gift aria-checked=false aria-label=Gift onclick="ariaChecked = true">
        <input type=checkbox role=switch aria-label=Gift></div>
        <div onclick="pressed = true"><template shadowrootmode=open><button style="pointer-events: none">Go</button></template></div>""")
    )
    for state in (True, False):
        agent.call("fill_form", fields=[{"ref": ref_of(snapshot, "Alerts"), "value": state}])
        assert agent.evaluate("alerts.ariaChecked") == str(state).lower()
    set_field(agent, "Wifi", True)
    agent.call("click", role="checkbox", within="Pear")
    assert agent.fails("click", role="checkbox", within="Plum", timeoutMs=500).startswith("not_found:")
    set_field(agent, "Gift", True)
    agent.call("click", name="Go")
    assert agent.evaluate("[wifi.checked, pear.checked, gift.ariaChecked, pressed]") == [True, True, "true", True]


def test_a_select_whose_list_is_empty_until_searched_is_not_said_to_be_emptied(agent, site):
    agent.open(
        site.page("""<div style="border: 1px solid; width: 300px"><span id=held>Bob Ray</span>
        <input style="border: 0" role=combobox aria-label=Rep aria-expanded=false></div>""")
    )
    assert "may not be empty" in agent.call("fill_form", fields=[{"name": "Rep", "value": ""}])
    assert agent.evaluate("held.textContent") == "Bob Ray"


def test_a_switch_whose_input_has_no_size_and_no_label(agent, site):
    agent.open(
        site.page("""<div style="display: inline-flex" onclick="paid.checked = !paid.checked">
        <input id=paid type=checkbox role=switch style="position: absolute; width: 0; height: 0; margin: 0; opacity: 0">
        <span style="width: 40px; height: 20px; background: gray"></span></div>""")
    )
    agent.call("fill", role="switch", text="true")
    assert agent.evaluate("paid.checked") is True
    agent.call("click", role="switch")
    assert agent.evaluate("paid.checked") is False


# It has no roles, and keeps the browser's suggestions away as a password field would.
OVER_HIDDEN_SELECT = """<label for=field>Customer</label><div><select id=kept style="display: none"></select><div>
<div style="border: 1px solid; width: 200px"><span id=shown></span><input id=field autocomplete=new-password size=4></div>
<div id=list hidden style="position: absolute; cursor: pointer"></div></div></div><script>
field.onclick = field.oninput = () => {
  list.hidden = false;
  list.innerHTML = ["Acme", "Delta Foods"].filter((name) => name.includes(field.value))
    .map((name) => `<div class=option>${name}</div>`).join("");
};
field.onblur = () => { field.value = ""; list.hidden = true; };
list.onmousedown = (event) => event.preventDefault();
list.onclick = ({target}) => {
  kept.innerHTML = `<option>${shown.textContent = target.textContent}`;
  field.value = "";
  list.hidden = true;
};</script>"""


def test_a_select_without_roles_over_a_hidden_one(agent, site):
    agent.open(site.page(OVER_HIDDEN_SELECT))
    assert "Delta Foods" in agent.call("fill_form", fields=[{"name": "Customer", "value": "Delta Foods"}])
    assert agent.evaluate("kept.value") == "Delta Foods"
    agent.call("select", name="Customer", labels=["Acme"])
    assert agent.evaluate("kept.value") == "Acme"


# Leaving it adds the first option, whatever was typed. It points to its list only while that is open.
TAGS_WITHOUT_ROLE = """<form><div><div style="border: 1px solid"><span id=tags></span><input id=field aria-label=Tags></div>
<textarea id=kept name=tags hidden></textarea></div><input aria-label=Other></form>
<div id=list role=listbox hidden style="position: absolute; top: 80px"><div role=option>Main</div><div role=option>Help</div></div>
<script>const show = (open) => { list.hidden = !open; field.setAttribute("aria-owns", open ? "list" : ""); };
const add = (name) => { tags.innerHTML += `<b>${name}</b>`; kept.value += name; field.value = ""; };
field.onfocus = () => show(true);
field.onblur = () => { if (field.value) add("Main"); show(false); };
list.onmousedown = (event) => event.preventDefault();
list.onclick = ({target}) => { add(target.textContent); show(false); };</script>"""


@pytest.mark.parametrize("before", [[], [{"name": "Other", "value": "x"}]])
def test_a_field_that_has_a_list_only_with_the_focus(agent, site, before):
    agent.open(site.page(TAGS_WITHOUT_ROLE))
    assert "not taken" not in agent.call("fill_form", fields=[*before, {"name": "Tags", "value": "Help"}])
    assert agent.evaluate("kept.value") == "Help"


@pytest.mark.parametrize("follows", [True, False])
@pytest.mark.parametrize(("wrapper", "old"), [("form", ""), ("div", "2031-01-05")])
def test_a_text_that_its_hidden_field_does_not_follow(agent, site, wrapper, old, follows):
    handler = "oninput='kept.value = value'" * follows
    fields = (
        f'<div><input aria-label=Day value="{old}" {handler}><input id=kept type=hidden name=day value="{old}"></div>'
    )
    agent.open(site.page(f"<{wrapper}>{fields}</{wrapper}>"))
    assert ("has not taken the text" in agent.call("fill", name="Day", text="2031-03-04")) != follows
    assert agent.evaluate("kept.value") == ("2031-03-04" if follows else old)


# It reads the pointer in the next frame, and at the release saves what it has read.
THUMB_READ_LATE = """<div id=track style="position: relative; width: 600px; height: 20px"><div id=thumb role=slider tabindex=0
aria-label=Level aria-valuemin=0 aria-valuemax=100 style="position: absolute; width: 12px; height: 20px"></div></div><script>
let read = 30;
const show = (value) => { thumb.ariaValueNow = value; thumb.style.left = `${value * 6 - 6}px`; };
show(30);
thumb.onkeydown = ({key}) => key == "ArrowUp" && show(saved = +thumb.ariaValueNow + 1);
track.onmousedown = ({x}) => requestAnimationFrame(() => show(read = Math.round((x - track.offsetLeft) / 6)));
track.onmouseup = () => saved = read;</script>"""


def test_a_thumb_is_held_until_the_page_has_read_the_pointer(agent, site):
    agent.open(site.page(THUMB_READ_LATE))
    agent.call("fill", name="Level", text="35")
    assert agent.evaluate("saved") == 35


# Its model learns of the selection in a timer, and takes edits only in the paragraph that it knows to be selected.
MODELLED_EDITOR = """<div id=editor contenteditable><p>One</p><p>Two</p></div><script>model = ["One", "Two"]; let at = 0;
const selected = () => [...editor.children].findIndex((p) => p.contains(getSelection().anchorNode));
document.onselectionchange = () => setTimeout(() => at = selected());
editor.oninput = () => { if (at == selected()) model[at] = editor.children[at].textContent; };
editor.onmousedown = ({detail}) => { if (detail == 3) window.tripled = at; };</script>"""


def test_an_editor_has_seen_the_selection_before_it_is_used(agent, site):
    agent.open(site.page(MODELLED_EDITOR))
    agent.call("fill", selector="p:nth-child(2)", text="Second")
    assert agent.evaluate("model") == ["One", "Second"]
    agent.call("click", selector="p:nth-child(1)", clickCount=3)
    assert agent.evaluate("tripled") == 0


def test_no_escape_follows_a_search_field_that_has_gone_with_its_list(agent, site):
    agent.open(
        site.page("""<b id=shown>silver</b><div id=drop><input role=combobox aria-label=Tier aria-expanded=true aria-controls=list>
        <ul id=list role=listbox onclick="shown.textContent = event.target.textContent; drop.hidden = true">
        <li role=option>silver<li role=option>gold</ul></div>
        <script>cancelled = false; onkeydown = ({key}) => { cancelled ||= key == "Escape" }</script>""")
    )
    agent.call("select", name="Tier", labels=["gold"])
    assert agent.evaluate("[shown.textContent, cancelled]") == ["gold", False]


def test_a_field_that_only_points_to_an_active_option_has_chosen_none(agent, site):
    agent.open(
        site.page("""<input aria-label=Tags oninput="offers.hidden = false; setAttribute('aria-activedescendant', 'first')">
        <ul id=offers hidden><li id=first role=option>fragile</ul>""")
    )
    assert "no option is chosen" in agent.call("fill_form", fields=[{"name": "Tags", "value": "fragile"}])
