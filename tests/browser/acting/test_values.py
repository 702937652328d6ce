"""The value that the application keeps: sliders, masks, editors, segments and cells, judged by the page's own state."""

import pytest

from tests.support.agent import ref_of

modes = pytest.mark.parametrize("mode", ["auto", "dom"])

# Keeps its own digits, and draws them over whatever else the field holds.
KEY_MASK = """<script>
function keyMask(field, takesKeys) {
  field.digits = field.value;
  const draw = () => (field.value = field.digits.replace(/(\\d\\d)(?=\\d)/g, "$1 "));
  field.onkeydown = ({ key }) => {
    if (key == "Backspace") field.digits = field.digits.slice(0, -1);
    else if (/^\\d$/.test(key)) field.digits = (field.digits + key).slice(0, 6);
    else return;
    if (takesKeys) return draw(), false;
  };
  field.onblur = draw;
}</script>"""


def fields(**values):
    return [{"selector": f"#{name}", "value": value} for name, value in values.items()]


def test_sliders_commit(agent, site):
    agent.open(
        site.page("""<input id=a type=range><input id=b type=range>
        <div style="position:relative;width:20px;height:20px"><input id=c type=range max=5 step=0.25 value=1
         style="position:absolute;width:0;height:0;margin:0"></div>
        <input id=d type=range max=2 value=1 aria-valuetext=Mid oninput="ariaValueText = ['Low', 'Mid', 'High'][value]">
        <div id=e role=slider tabindex=0 aria-valuenow=0 aria-valuemin=0 aria-valuemax=5000>E</div>
        <div id=track style="position:relative;width:300px;height:10px"><div id=f role=slider aria-valuenow=0
         aria-valuemin=0 aria-valuemax=50 style="position:absolute;width:10px;height:10px"></div></div>
        <div id=g role=slider tabindex=0 aria-valuenow=0 onkeydown="ariaValueNow = 1">G</div>
        <script>kept = {};
        a.onmouseup = b.onkeyup = d.onchange = ({target}) => kept[target.id] = +target.value;
        c.onkeydown = () => c.onkeyup = () => kept.c = +c.value;
        const steps = {ArrowRight: 1, ArrowLeft: -1, PageUp: 100, PageDown: -100};
        e.onkeydown = ({key}) => e.ariaValueNow = +e.ariaValueNow + (steps[key] ?? 0);
        e.onkeyup = () => kept.e = +e.ariaValueNow;
        f.onpointerdown = () => onpointermove = ({clientX}) => {
          f.ariaValueNow = Math.round((clientX - track.offsetLeft - 20) / 5);
          f.style.left = 15 + f.ariaValueNow * 5 + "px";
          onpointerup = () => { kept.f = +f.ariaValueNow; onpointermove = onpointerup = null };
        }</script>""")
    )
    agent.call("fill_form", fields=fields(a="42", b="7", c="3.75", d="Low", e="2310", f="37"))
    assert agent.evaluate("kept") == {"a": 42, "b": 7, "c": 3.75, "d": 0, "e": 2310, "f": 37}
    assert '"Low", "Mid", "High"' in agent.fails("fill", selector="#d", text="Urgent")
    assert agent.evaluate("kept.d") == 0
    assert agent.fails("fill", selector="#g", text="9").startswith("value_rejected:")


@pytest.mark.only("chrome")
def test_a_native_slider_gets_a_trusted_release(agent, site):
    slider = """<input id=a type=range max=100000 aria-label=Sum><script>heard = new Set(), kept = [];
        a.oninput = () => heard.add(+a.value);
        a.onpointerup = a.onchange = ({isTrusted, type}) => (isTrusted || type == "change") && kept.push([type, +a.value]);
        </script>"""
    snapshot = agent.open(site.page(f"<iframe style='margin:90px' src='{site.page(slider)}'></iframe>"))
    for value in (50001, 7, 100000):
        agent.call("fill", ref=ref_of(snapshot, "Sum"), text=str(value))
        seen = agent.evaluate("[[...frames[0].heard].pop(), frames[0].kept.splice(0)]")
        assert seen == [value, [["pointerup", value], ["change", value]]]
    assert agent.evaluate("frames[0].heard.size") == 3


@modes
def test_masks_get_keys(agent, site, mode):
    agent.open(
        site.page(f"""<input id=a><input id=b value=999999><input id=c value=99><input id=d onkeydown="return false">
        {KEY_MASK}<script>keyMask(a, true); keyMask(b, true); keyMask(c, false)</script>""")
    )
    assert 'now holds "12 34"' in agent.call("fill", selector="#a", text="1234", inputMode=mode)
    agent.call("fill_form", fields=fields(b="56 78", c="123", d="2031"), inputMode=mode)
    assert agent.evaluate("[a.digits, b.digits, c.digits, d.value]") == ["1234", "5678", "123", "2031"]
    agent.call("fill_form", fields=fields(a=""), inputMode=mode)
    assert agent.evaluate("a.digits") == ""


def test_fill_form_leaves_each_field_before_it_reads_back(agent, site):
    agent.open(
        site.page("""<form onsubmit="sent.push(a.value); return false">
        <input id=a onblur="value = Math.min(value, 10)"><textarea id=b onblur="kept = value; c.disabled = false"></textarea>
        <input id=c disabled onblur="value = value.toUpperCase()"><button>Send</button></form>
        <div style="position:absolute"><input id=d><input id=e>
        <button id=apply>Apply</button></div><script>sent = [];
        apply.parentNode.addEventListener("focusout", function (event) { this.hidden = !this.contains(event.relatedTarget) })
        </script>""")
    )
    error = agent.fails("fill_form", fields=fields(a="50"), submit=True)
    assert 'now holds "10"' in error and "not submitted" in error
    assert 'now holds "ABC"' in agent.call("fill_form", fields=fields(a="7", b="note", c="abc"))
    assert agent.evaluate("[sent, kept]") == [[], "note"]
    agent.call("fill_form", fields=fields(a="8"))
    agent.call("type", text=".5", pressEnter=True)
    assert agent.evaluate("sent") == ["8.5"]
    agent.call("fill_form", fields=fields(d="one", e="two"))
    assert agent.evaluate("[apply.checkVisibility(), e.value]") == [True, "two"]


def test_other_text_is_no_reformat(agent, site):
    agent.open(
        site.page("""<input id=a oninput="value = 'Invalid'"><input id=b oninput="value = value.slice(0, 3)">
        <div><input id=c oninput="[...value].forEach((digit, at) => parentNode.children[at].value = digit)"><input><input></div>""")
    )
    assert agent.fails("fill", selector="#a", text="new").startswith("value_rejected:")
    assert 'now holds "abc"' in agent.fails("fill", selector="#b", text="abcdef")
    assert "elsewhere" in agent.call("fill", selector="#c", text="123")


def test_fields_that_are_read_only_at_first(agent, site):
    unlock = "readOnly = false"
    agent.open(
        site.page(f"""<input id=a readonly onfocus="{unlock}"><input id=b readonly onclick="{unlock}">
        <input id=c readonly onfocus="setTimeout(() => {unlock})">""")
    )
    agent.call("fill_form", fields=fields(a="one", b="two"))
    agent.call("type", selector="#c", text="three")
    assert agent.evaluate("[a.value, b.value, c.value]") == ["one", "two", "three"]


def test_editors_with_a_hidden_input(agent, site):
    box = """<div style="position:relative;height:60px;overflow:hidden"><pre>old first\nold last</pre>
    <textarea id={} style="position:absolute;top:0;width:300px;height:0;padding:0;border:0"></textarea></div>"""
    agent.open(
        site.page(f"""{box.format("flat")}{box.format("slow")}{box.format("deaf")}<script>
        const view = (input) => input.previousElementSibling;
        flat.oninput = slow.oninput = ({{target}}) => view(target).textContent = target.value;
        slow.onkeydown = deaf.onkeydown = ({{key, target}}) => key != "a" || (target.select(), false);
        slow.onpaste = deaf.onpaste = ({{target}}) => (view(target).after(target.title = "…"), false);
        </script>""")
    )
    text = "new first\nold last"
    agent.call("fill_form", fields=fields(flat=text, slow=text))
    assert agent.fails("fill", selector="#deaf", text=text).startswith("value_rejected:")
    assert agent.fails("paste", selector="#deaf", text="more").startswith("value_rejected:")
    assert agent.evaluate("[flat, slow].map((input) => view(input).textContent)") == [text, text]


def test_editors_that_are_a_frames_body(agent, site):
    body = site.other.page("""<body contenteditable oninput="parent.postMessage({text: innerText}, '*')">old""")
    page = agent.open(
        site.page(f"""<input id=subject><iframe id=a title=Written></iframe><iframe title=Loaded src="{body}"></iframe>
        <iframe id=plain srcdoc=Text></iframe><script>const inner = a.contentDocument; inner.write("<!doctype html><body>"); inner.close(); inner.designMode = "on";
        onmessage = ({{data}}) => data.text && (subject.dataset.loaded = data.text)</script>"""),
        waitUntil="load",
    )
    for name in ("Written", "Loaded"):
        agent.call("fill", selector="#subject", text="Hi")
        agent.call("fill", ref=ref_of(page, f'iframe "{name}"'), text=name)
        agent.call("fill", selector="#subject", text="Hello")
        agent.call("type", ref=ref_of(page, f'iframe "{name}"'), text="!")
    agent.call("click", selector="#subject")
    assert agent.fails("type", selector="#plain", text="stray").startswith("not_editable:")
    agent.call("wait", js="subject.dataset.loaded.trim() == 'Loaded!'")
    assert agent.evaluate("[subject.value, inner.body.innerText.trim()]") == ["Hello", "Written!"]


@modes
def test_date_segments(agent, site, mode):
    segment = "<span id={} role=spinbutton contenteditable aria-valuemin=1 aria-valuemax={}>--</span>"
    parts = ".".join(segment.format(*part) for part in (("d", 31), ("m", 12), ("y", 9999)))
    agent.open(
        site.page(f"""<div id=date role=group>{parts}</div><script>
        for (const part of date.children) {{
          part.onfocus = () => part.keys = "";
          part.onbeforeinput = ({{data}}) => {{
            part.textContent = part.ariaValueNow = part.keys += data;
            if (part.keys * 10 > part.ariaValueMax) part.nextElementSibling?.focus();
            return false;
          }};
        }}</script>""")
    )
    agent.call("fill", selector="#date", text="2031-02-28", inputMode=mode)
    assert agent.evaluate("date.textContent") == "28.2.2031"
    agent.call("fill_form", fields=fields(m="11", d="01"), inputMode=mode)
    assert agent.fails("fill", selector="#m", text="13").startswith("value_rejected:")
    assert agent.evaluate("date.textContent") == "1.11.2031"


def test_cells_that_open_an_editor(agent, site):
    agent.open(
        site.page("""<form onsubmit="kept.sent = true; return false"><table role=grid><tr><td id=a ondblclick="edit(this)">1
        <td id=b tabindex=0 onkeydown="event.key == 'F2' && edit(this)">2<td id=c>3<td id=d ondblclick="edit(this)">4</table></form>
        <script>kept = {};
        function edit(cell) {
          const input = document.createElement("input");
          cell.replaceChildren(input);
          input.focus();
          input.onkeydown = ({key}) => { if (key == "Enter") cell.textContent = cell == d ? 4 : kept[cell.id] = input.value };
        }</script>""")
    )
    agent.call("fill_form", fields=fields(a="10", b="twenty"))
    assert agent.fails("fill", selector="#c", text="30").startswith("not_editable:")
    assert agent.fails("fill", selector="#d", text="40").startswith("value_rejected:")
    assert agent.evaluate("kept") == {"a": "10", "b": "twenty"}


def test_a_long_text_is_one_edit(agent, site):
    agent.open(
        site.page("""<textarea id=a>old</textarea><div id=b contenteditable>old</div>
        <script>edits = 0; a.oninput = () => edits++</script>""")
    )
    text = "\n".join(f"  line <{number}> & more" for number in range(10_000))
    agent.call("fill_form", fields=fields(a=text, b=text))
    held = agent.evaluate("[edits, a.value, b.innerText.replaceAll('\\xa0', ' ')]", maxChars=1_000_000)
    assert held == [1, text, text]


def test_type_says_when_the_field_holds_other_text(agent, site):
    indent = "if (event.key == 'Enter') return document.execCommand('insertText', false, '\\n  '), false"
    agent.open(
        site.page(f"""<textarea id=a onkeydown="{indent}"></textarea><input id=b value=one>
        <input id=c type=password onkeydown="return event.key != 'u'">
        <textarea id=d onkeydown="if (event.key == 'Enter') return value = '', false"></textarea>
        <div id=e contenteditable style="white-space:pre" onkeydown="{indent}"></div><div id=f contenteditable>old</div>
        <div id=g contenteditable onkeyup="if (event.key == 'x') this.append(')')"></div>""")
    )
    for name in "aeg":
        assert "other text than was typed" in agent.call("type", selector=f"#{name}", text="x\ny")
    secret = agent.call("type", selector="#c", text="hunter2")
    assert "other text than was typed" in secret and "nter2" not in secret
    for name in "bdf":
        assert "other text" not in agent.call("type", selector=f"#{name}", text=" two\nthree", pressEnter=True)


def test_a_cell_that_a_canvas_draws(agent, site):
    agent.open(
        site.page("""<canvas id=grid tabindex=0><table role=grid><tr><td id=a tabindex=-1>1<td id=b tabindex=-1>2</table>
        </canvas><input id=editor hidden style="position:absolute;left:20px;top:20px"><script>let selected;
        const select = (cell) => queueMicrotask(() => selected = cell);
        grid.addEventListener("focusin", ({target}) => select(selected && target != grid ? target : a));
        grid.onkeydown = ({key}) => { if (key == "Enter") editor.hidden = false, editor.focus() };
        editor.onkeydown = ({key}) => { if (key == "Enter") selected.textContent = editor.value, editor.hidden = true };
        </script>""")
    )
    agent.call("fill", selector="#b", text="20")
    assert agent.evaluate("[a.textContent, b.textContent]") == ["1", "20"]


def test_a_slider_that_its_server_sets_back_while_the_keys_go_on(agent, site):
    agent.open(
        site.page("""<div id=s role=slider tabindex=0 aria-label=Sum aria-valuenow=20>S</div><script>
        s.onkeydown = ({key}) => {
          const before = s.ariaValueNow;
          kept = s.ariaValueNow = +before + ({ArrowUp: 1, ArrowDown: -1}[key] ?? 0);
          if (kept % 4 == 0 && !echoed.has(kept)) echoed.add(kept), queueMicrotask(() => s.ariaValueNow = before);
        };
        echoed = new Set();</script>""")
    )
    agent.call("fill", name="Sum", text="35")
    assert agent.evaluate("kept") == 35


def test_a_dial_is_not_pressed_in_its_middle(agent, site):
    agent.open(
        site.page("""<div><div id=s role=slider tabindex=0 aria-label=Gain aria-valuenow=30 aria-valuemin=0
         aria-valuemax=100 style="width:48px;height:48px"></div></div><script>
        s.onkeydown = ({key}) => kept = s.ariaValueNow = +s.ariaValueNow + ({ArrowUp: 1, ArrowDown: -1}[key] ?? 0);
        s.onmousedown = () => { kept = 0; s.onkeydown = null; s.ariaValueNow = 0 }</script>""")
    )
    agent.call("fill", name="Gain", text="33")
    assert agent.evaluate("kept") == 33


def test_a_drag_that_the_slider_does_not_show_is_taken_back(agent, site):
    agent.open(
        site.page("""<div id=s role=slider aria-label=Hue aria-valuenow=120 aria-valuemin=0 aria-valuemax=360
         style="width:360px;height:12px" onmouseup="kept.push(Math.round(event.clientX - offsetLeft))"></div>
        <script>kept = []</script>""")
    )
    assert "dragged there and back" in agent.fails("fill", name="Hue", text="240")
    assert agent.evaluate("[kept[0], kept.at(-1)]") == [240, 120]


def test_a_drag_stops_when_it_moves_the_other_thumb(agent, site):
    thumb = """<div id={0} role=slider aria-label={0} aria-valuenow={1} aria-valuemin=0 aria-valuemax=100
     style="position:absolute;left:{1}%;width:10px;height:10px"></div>"""
    agent.open(
        site.page(f"""<div style="position:relative;width:300px;height:10px" onmouseup="low.ariaValueNow++">
        {thumb.format("low", 20)}{thumb.format("high", 80)}</div>""")
    )
    assert 'slider "low" value="21"' in agent.fails("fill", name="high", text="60")
    assert agent.evaluate("[low.ariaValueNow, high.ariaValueNow]") == ["21", "80"]


@pytest.mark.parametrize(
    "mark", ["className = bad ? 'wide is-invalid' : 'invalid:red'", "ariaInvalid = bad"], ids=["class", "aria"]
)
def test_text_that_the_page_marks_as_invalid_is_noted(agent, site, mark):
    agent.open(site.page(f"""<input aria-label=Day oninput="const bad = !value.includes('-'); {mark}">"""))
    assert "invalid" not in agent.call("fill", name="Day", text="2032-07-06")
    result = agent.call("fill_form", fields=[{"name": "Day", "value": "06/07/2032"}])
    assert "marks the text as invalid" in result
    assert 'value="06/07/2032" invalid' in result


@pytest.mark.parametrize("text", ["order", "order 7", ""])
def test_a_filter_that_listens_for_released_keys(agent, site, text):
    agent.open(site.page('<input aria-label=Filter value=old onkeyup="filtered = value">'))
    agent.call("fill", name="Filter", text=text)
    assert agent.evaluate("filtered") == text


def test_an_open_editor_whose_cell_does_not_follow(agent, site):
    agent.open(
        site.page("""<table><tr><td><b id=shown>7</b>
        <input aria-label=Count value=7 oninput="if (+value) shown.textContent = value"></table>""")
    )
    assert "the cell still has its old value" in agent.call("fill", name="Count", text="abc")
    assert agent.evaluate("shown.textContent") == "7"
    agent.call("fill", name="Count", text="7")
    assert "note" not in agent.call("fill", name="Count", text="8")
    assert agent.evaluate("shown.textContent") == "8"


def test_a_date_that_the_page_reads_the_other_way_round_is_rejected(agent, site):
    agent.open(site.page("<input id=day aria-label=Day onchange=\"value = 'Apr 3, 2031'\">"))
    assert agent.fails("fill", name="Day", text="04.03.2031").startswith("value_rejected")
    assert "now holds" in agent.call("fill", name="Day", text="03.04.2031")


def test_a_date_in_a_field_with_a_calendar_needs_no_option(agent, site):
    agent.open(site.page("<input id=day role=combobox aria-haspopup=dialog aria-expanded=false aria-label=Day>"))
    assert "no option" not in agent.call("fill", name="Day", text="2031-03-04")
    assert agent.evaluate("day.value") == "2031-03-04"


# Enter sends a cell's text to the server, and opens the editor of the next. `refuse` puts the old text back.
EDITED_DOWN = """<table><tr><td>Tea<td id=tea>1<tr><td>Jam<td id=jam>2</table><script>saved = {};
const edit = (cell) => {
  const old = cell.textContent, editor = Object.assign(document.createElement("textarea"), {value: old});
  cell.prepend(editor);
  editor.focus();
  editor.onkeydown = ({key}) => {
    if (key != "Enter") return;
    cell.textContent = saved[cell.id] = editor.value;
    window.refuse = () => cell.textContent = old;
    if (cell == tea) edit(jam);
  };
};
for (const cell of [tea, jam]) cell.ondblclick = () => edit(cell)</script>"""


def test_a_cell_whose_editor_is_open_already_is_committed(agent, site):
    agent.open(site.page(EDITED_DOWN))
    agent.call("fill_form", fields=[{"selector": "#tea", "value": "11"}, {"selector": "#jam", "value": "22"}])
    assert agent.evaluate("saved") == {"tea": "11", "jam": "22"}


def test_a_cell_that_is_set_back_later_is_told_of(agent, site):
    agent.open(site.page(EDITED_DOWN))
    agent.call("fill", selector="#jam", text="22")
    results = agent.call("evaluate", expression="refuse()") + agent.call("snapshot")
    assert "the page took back" in results


def test_a_calendar_that_checks_its_text_as_it_closes(agent, site):
    agent.open(
        site.page("""<input id=day aria-label=Day onfocus="isOpen = true" onkeydown="
        if (event.key == 'Tab' && isOpen) { isOpen = false; if (value > '2031-06-30') value = '2031-06-30' }">""")
    )
    assert agent.fails("fill", name="Day", text="2031-09-01").startswith("value_rejected")
    assert agent.fails("fill_form", fields=[{"name": "Day", "value": "2031-09-01"}]).startswith("value_rejected")
    agent.call("fill", name="Day", text="2031-05-01")
    assert agent.evaluate("day.value") == "2031-05-01"


# The shortcut on a block that is all selected selects every block, and Backspace then removes them.
BLOCKS = """<div id=post tabindex=0><p id=first contenteditable>One</p><p id=empty contenteditable></p></div><script>
post.onkeydown = (event) => {
  if (event.key == "Backspace" && event.target == post) post.replaceChildren();
  if (event.key != "a" || !event.ctrlKey || String(getSelection()) != event.target.textContent) return;
  event.preventDefault();
  post.focus();
};</script>"""


@pytest.mark.parametrize("block", ["first", "empty"])
def test_one_block_of_an_editor_is_replaced_alone(agent, site, block):
    agent.open(site.page(BLOCKS))
    agent.call("type", selector=f"#{block}", text="New", clear=True)
    assert agent.evaluate(f"[{block}.textContent, post.childElementCount]") == ["New", 2]
    agent.call("fill", selector=f"#{block}", text="Newer")
    assert agent.evaluate(f"[{block}.textContent, post.childElementCount]") == ["Newer", 2]


def test_line_numbers_are_no_part_of_an_editors_value(agent, site):
    lines = "".join(
        f'<div><div style="position: absolute">{n}</div><pre>{line}</pre></div>' for n, line in [(1, "a"), (2, "7")]
    )
    assert 'value="a\\n7"' in agent.open(site.page(f"<div contenteditable role=textbox>{lines}</div>"))


def test_a_field_that_nobody_can_reach_is_noted(agent, site):
    unseen = "position: absolute; width: 1px; height: 1px; clip: rect(0 0 0 0)"
    agent.open(site.page(f'<input id=colour aria-label=Colour tabindex=-1 style="{unseen}">'))
    assert "the page may ignore it" in agent.call("fill", name="Colour", text="red")
    assert agent.evaluate("colour.value") == "red"


# Its input is in a box without a height. Enter does nothing, as when a list of completions takes it.
COMPLETING_EDITOR = """<div style="position: relative; height: 80px"><div style="position: absolute; overflow: hidden;
width: 3px; height: 0"><textarea id=keys style="position: absolute">scrap</textarea></div><pre id=code></pre></div><script>
keys.onkeydown = (event) => { event.preventDefault(); if (event.key.length == 1 && !event.ctrlKey) code.append(event.key); };
</script>"""


def test_lines_that_an_editor_has_joined_are_told_of(agent, site):
    page = agent.open(site.page(COMPLETING_EDITOR))
    assert "scrap" not in page
    assert "other text than was typed" in agent.call("type", ref=ref_of(page, "textbox"), text="id\nFROM")
    assert agent.evaluate("code.textContent") == "idFROM"


def test_a_frames_editor_has_the_focus_only_after_it_was_typed_in(agent, site):
    html = """<iframe id=frame></iframe><script>const inner = frame.contentDocument;
    inner.write("<!doctype html><body aria-label=Text></body>"); inner.close(); inner.body.contentEditable = true</script>"""
    assert "focused" not in agent.open(site.page(html), waitUntil="load")
    agent.call("type", name="Text", text="Hello")
    assert "focused" in agent.call("snapshot")
    agent.call("press", key="Control+A")
    assert agent.evaluate("String(inner.getSelection())") == "Hello"


def test_keys_that_replace_the_pattern_of_a_mask_get_no_note(agent, site):
    agent.open(
        site.page("""<input id=a aria-label=Code onfocus="value ||= '____'; setSelectionRange(0, 0)"
            onkeypress="value = value.replace('_', event.key); return false">""")
    )
    assert "other text" not in agent.call("type", name="Code", text="1234")
    assert agent.evaluate("a.value") == "1234"
