"""What becomes of a filled value afterwards: a loss is told of and stops the form once, and nothing else does."""

import threading

import pytest

from tests.support.waiting import wait_until

TAKEN_BACK = "took back"


def form(controls):
    return f"""<form onsubmit="sent++; return false">{controls}<input id=other><button id=go>Go</button></form>
    <p>France</p><div id=log>old tags</div><script>sent = 0</script>"""


@pytest.mark.parametrize("mode", ["auto", "dom"])
def test_a_lost_value_stops_the_form_once(agent, site, mode):
    complain = "log.innerHTML = `<p>${value} is unknown`; value = ''"
    agent.open(site.page(form(f'<input id=a aria-label=Country onblur="{complain}">')))
    agent.call("fill", selector="#a", text="France", inputMode=mode)
    error = agent.fails("click", selector="#go", inputMode=mode)
    assert error.startswith("value_rejected: the form was not submitted") and '"Country"' in error
    assert agent.evaluate("sent") == 0
    agent.call("click", selector="#go", inputMode=mode)
    assert agent.evaluate("sent") == 1


def test_the_next_result_tells_of_a_loss_once(agent, site):
    agent.open(site.page(form('<input id=a value=old><input id=b type=password onblur="value = `hunter`">')))
    agent.call("fill", selector="#a", text="new")
    agent.evaluate("a.value = 'old'")
    assert TAKEN_BACK in agent.call("snapshot")
    assert TAKEN_BACK not in agent.call("fill", selector="#b", text="swordfish")
    told = agent.call("click", selector="#other")
    assert TAKEN_BACK in told and "hunter" not in told and "swordfish" not in told
    assert agent.fails("press", key="Enter").startswith("value_rejected:")
    assert agent.evaluate("sent") == 0


def test_a_submission_that_is_not_the_agents_is_never_stopped(agent, site):
    agent.open(site.page(form("<input id=a onblur=\"value = ''\">")))
    agent.call("fill", selector="#a", text="France")
    agent.call("click", selector="#other")
    agent.evaluate("go.click()")
    assert agent.evaluate("sent") == 1


def test_a_value_that_is_not_lost_stops_nothing(agent, site):
    agent.open(
        site.page(
            form("""<input id=tag onblur="log.textContent += ' ' + value; value = ''">
            <input id=code type=hidden><input id=kept onblur="code.value = value; value = ''">
            <input id=price onblur="value = '$' + (+value).toFixed(2)">
            <input id=count><button id=more type=button onclick="count.value++">+</button>
            <input id=chat><button id=send type=button onclick="chat.value = ''">Send</button>
            <input id=command onkeydown="if (event.key == 'Enter') return value = '', false"><input id=edited>""")
        )
    )
    steps = [
        *[("fill", {"selector": f"#{name}", "text": text}) for name, text in {"tag": "red", "kept": "blue"}.items()],
        ("fill", {"selector": "#price", "text": "5"}),
        ("fill", {"selector": "#count", "text": "3"}),
        ("click", {"selector": "#more"}),
        ("fill", {"selector": "#chat", "text": "Hello"}),
        ("click", {"selector": "#send"}),
        ("fill", {"selector": "#command", "text": "list"}),
        ("press", {"key": "Enter"}),
        ("fill", {"selector": "#edited", "text": "x"}),
        ("press", {"key": "Backspace"}),
        ("click", {"selector": "#go"}),
    ]
    for tool, arguments in steps:
        assert TAKEN_BACK not in agent.call(tool, **arguments), arguments
    assert agent.evaluate("sent") == 1


def test_a_choice_that_empties_another_field_is_a_loss(agent, site):
    option = "<ul role=listbox><li id=pick role=option tabindex=0 onclick=\"a.value = ''\">Peru</ul>"
    agent.open(site.page(form(f"<input id=a>{option}")))
    agent.call("fill", selector="#a", text="Lyon")
    agent.call("click", selector="#other")
    assert TAKEN_BACK in agent.call("click", selector="#pick")
    assert agent.fails("click", selector="#go").startswith("value_rejected:")
    assert agent.evaluate("sent") == 0


DEBOUNCERS = {
    "restarted": "let timer; edited = () => { clearTimeout(timer); timer = setTimeout(store, 400); }",
    "extended": """let last, timer; const check = () => {
      const left = last + 400 - Date.now(); timer = left > 0 && setTimeout(check, left); if (!timer) store(); };
      edited = () => { last = Date.now(); timer ||= setTimeout(check, 400); }""",
    "interval in an effect": """let timer; const {port1, port2} = new MessageChannel(); edited = () => port2.postMessage(0);
      port1.onmessage = ({data}) => { if (data < 2) return port2.postMessage(data + 1); clearInterval(timer); timer = setInterval(() => { clearInterval(timer); store(); }, 400); }""",
    "effect after a slow render": """let timer; const {port1, port2} = new MessageChannel(); edited = () => port2.postMessage(0);
      port1.onmessage = ({data}) => { if (!data) for (const end = Date.now() + 150; Date.now() < end; );
        if (data < 2) return port2.postMessage(data + 1); clearTimeout(timer); timer = setTimeout(store, 400); }""",
}


@pytest.mark.parametrize("debouncer", DEBOUNCERS)
def test_a_form_is_sent_only_once_the_page_has_stored_the_text(agent, site, debouncer):
    agent.open(
        site.page(f"""<form onsubmit="sent.push(stored); return false"><input id=a oninput="edited()"><button id=go>Go</button>
        </form><script>sent = []; stored = ""; store = () => stored = a.value; {DEBOUNCERS[debouncer]}</script>""")
    )
    agent.call("fill", selector="#a", text="clicked")
    agent.call("click", selector="#go")
    agent.call("fill_form", fields=[{"selector": "#a", "value": "submitted"}], submit=True)
    agent.call("type", selector="#a", text="typed", clear=True, pressEnter=True, delayMs=20)
    agent.call("fill", selector="#a", text="entered")
    agent.call("press", key="Enter")
    assert agent.evaluate("sent") == ["clicked", "submitted", "typed", "entered"]


AUTOSAVING = """<input id=a oninput="setTimeout(save, 300)"><button onclick="sent = draft">Go</button><script>draft = null;
saving = false; save = async () => { saving = true; draft = await (await fetch("/draft", {method: "POST"})).text(); }</script>"""


def test_a_click_waits_for_the_autosave_that_an_edit_started(agent, site):
    site.route("/draft", lambda _: threading.Event().wait(0.5) or "draft 7")
    agent.open(site.page(AUTOSAVING))
    agent.call("fill", selector="#a", text="new")
    wait_until(lambda: agent.evaluate("saving"))
    agent.call("click", name="Go")
    assert agent.evaluate("sent") == "draft 7"


def test_an_autosave_that_is_never_answered_does_not_stop_a_click(agent, site, cleanup):
    over = threading.Event()
    cleanup.callback(over.set)
    site.route("/draft", lambda _: over.wait(60) and "late")
    agent.open(site.page(AUTOSAVING))
    agent.call("fill", selector="#a", text="new")
    wait_until(lambda: agent.evaluate("saving"))
    agent.call("click", name="Go")
    assert agent.evaluate("sent === null") is True


def test_an_editor_in_a_frame_has_stored_its_text_before_a_click_outside(agent, site):
    editor = site.page(
        """<p id=a contenteditable oninput="setTimeout(() => parent.stored = textContent, 400)">old</p>"""
    )
    agent.open(
        site.page(f'<iframe src="{editor}"></iframe><button onclick="sent = window.stored">Go</button>'),
        waitUntil="load",
    )
    agent.call("fill", selector="iframe >>> #a", text="new")
    agent.call("click", name="Go")
    assert agent.evaluate("window.sent") == "new"


def test_enter_follows_typed_text_only_once_the_page_has_rendered(agent, site):
    agent.open(
        site.page("""<input id=a oninput="requestAnimationFrame(() => window.state = value)"
        onkeydown="event.key == 'Enter' && sent.push(window.state)"><script>sent = []</script>""")
    )
    texts = [f"n{number}" for number in range(10)]
    for text in texts:
        agent.call("type", selector="#a", text=text, clear=True, pressEnter=True)
    assert agent.evaluate("sent") == texts


@pytest.mark.parametrize("mode", ["auto", "dom"])
@pytest.mark.parametrize("event", ["change", "blur"])
def test_a_typed_value_that_is_corrected_on_leaving_is_told_of(agent, site, event, mode):
    agent.open(site.page(form(f'<input id=a value=1 on{event}="value = Math.min(value, 100)">')))
    agent.call("type", selector="#a", text="250", clear=True, inputMode=mode)
    assert TAKEN_BACK in agent.call("click", selector="#go", inputMode=mode)
    agent.call("type", selector="#a", text="50", clear=True, inputMode=mode)
    assert TAKEN_BACK not in agent.call("click", selector="#go", inputMode=mode)
    assert agent.evaluate("[sent, a.value]") == [2, "50"]


@pytest.mark.parametrize("mode", ["auto", "dom"])
@pytest.mark.parametrize("sends", ["a.onchange", "a.form.onsubmit"])
def test_a_typed_message_that_is_sent_is_not_lost(agent, site, sends, mode):
    agent.open(
        site.page(form("<input id=a>") + f"<script>{sends} = () => (got = a.value, a.value = '', false)</script>")
    )
    told = agent.call("type", selector="#a", text="hello", pressEnter=True, inputMode=mode)
    assert TAKEN_BACK not in told + agent.call("snapshot")
    assert agent.evaluate("got") == "hello"


def test_an_emptied_field_that_shows_its_choice_again_as_its_list_closes(agent, site):
    agent.open(
        site.page(
            form('<input id=a aria-label=Shelf value=Desks oninput="ariaExpanded = true">')
            + """<script>const close = () => { a.ariaExpanded = false; a.value = "Desks" };
            onmouseup = ({target}) => target != a && close(); onkeydown = ({key}) => key == "Escape" && close()</script>"""
        )
    )
    assert agent.fails("fill_form", fields=[{"name": "Shelf", "value": ""}], submit=True).startswith("value_rejected:")
    assert agent.evaluate("sent") == 0
    agent.call("fill", name="Shelf", text="")
    assert TAKEN_BACK in agent.call("press", key="Escape")


def test_a_value_that_is_corrected_by_the_press_that_removes_its_field(agent, site):
    agent.open(
        site.page("""<input id=days aria-label=Days onblur="value = Math.min(value, 90)">
        <button onclick="saved = days.value; days.remove()">Update</button>""")
    )
    agent.call("fill", name="Days", text="120")
    assert "the page took back" in agent.call("click", name="Update")
    assert agent.evaluate("saved") == "90"


def test_enter_that_sends_a_form_past_an_open_list_is_noted(agent, site):
    agent.open(
        site.page("""<form onsubmit="sent = true; return false">
        <input role=combobox aria-label=Customer oninput="ariaExpanded = true"></form>""")
    )
    assert "no option is chosen" in agent.call("type", name="Customer", text="Store", pressEnter=True)
    assert agent.evaluate("sent") is True


# It keeps a number that is too large from its state, and corrects it only as it is left.
CLAMPED = """<form onsubmit="sent.push(kept); return false"><input aria-label=Count inputmode=decimal value=1
oninput="if (value <= 100) kept = +value" onblur="value = kept = Math.min(value, 100)"><button>Save</button></form>
<script>kept = 1; sent = []</script>"""


def test_enter_sends_no_other_number_than_is_shown(agent, site):
    agent.open(site.page(CLAMPED))
    agent.call("fill", name="Count", text="400")
    assert agent.fails("press", key="Enter").startswith("value_rejected")
    assert "the page took back" in agent.call("type", name="Count", text="250", clear=True, pressEnter=True)
    agent.call("fill", name="Count", text="40")
    agent.call("press", key="Enter")
    assert agent.evaluate("sent") == [100, 40]


# It takes and corrects its value in the frame after it is left.
TAKEN_LATE = """<form onsubmit="sent.push(kept); return false"><input aria-label=Count inputmode=numeric
onblur="requestAnimationFrame(() => value = kept = Math.min(value, 50))"><button>Save</button></form>
<script>kept = 1; sent = []</script>"""


def test_a_number_is_taken_before_its_forms_button_is_pressed(agent, site):
    agent.open(site.page(TAKEN_LATE))
    agent.call("fill", name="Count", text="8")
    agent.call("click", name="Save")
    agent.call("fill", name="Count", text="80")
    assert agent.fails("click", name="Save").startswith("value_rejected")
    assert agent.fails("fill_form", fields=[{"name": "Count", "value": "90"}]).startswith("value_rejected")
    assert agent.evaluate("sent") == [8]


def test_a_value_that_the_page_sets_is_no_edit(agent, site):
    agent.open(
        site.page(
            '<input id=box onchange="event.isTrusted || changes.push(value)"><button>Away</button><script>changes = []</script>'
        )
    )
    agent.call("fill", selector="#box", text="Q")
    agent.call("press", key="Escape")
    agent.evaluate("box.value = 'next'")
    agent.call("click", name="Away")
    assert agent.evaluate("changes") == ["Q"]


def rewritten(handler):
    return f"""<form onsubmit="sent.push(day.value); return false"><input id=day aria-label=Day>
    <button id=save>Save</button></form><script>sent = []; const rewrite = () => (day.value = "July 20, 2026");
    {handler}</script>"""


def test_a_date_in_words_that_is_misread_as_it_is_left_stops_the_form(agent, site):
    agent.open(site.page(rewritten("save.onmousedown = day.onblur = rewrite")))
    agent.call("fill", name="Day", text="4 July 2025")
    assert agent.fails("click", name="Save").startswith("value_rejected")
    assert agent.evaluate("sent") == []


@pytest.mark.parametrize(
    ("handler", "text", "tool", "arguments"),
    [
        ("save.onmousedown = rewrite", "soon", "click", {"name": "Save"}),
        ("day.onkeydown = ({key}) => { if (key == 'Enter') rewrite() }", "4 July 2025", "press", {"key": "Enter"}),
    ],
)
def test_a_value_that_is_rewritten_by_what_sends_it_is_told_of(agent, site, handler, text, tool, arguments):
    agent.open(site.page(rewritten(handler)))
    agent.call("fill", name="Day", text=text)
    assert "took back the value" in agent.call(tool, **arguments)
    assert agent.evaluate("sent") == ["July 20, 2026"]


def test_a_copy_that_only_measures_the_text_is_no_tag(agent, site):
    agent.open(
        site.page("""<input aria-label=Cc oninput="ruler.textContent = value" onblur="value = ''">
        <span id=ruler style="position: absolute; top: -99999px"></span>""")
    )
    assert agent.fails("fill_form", fields=[{"name": "Cc", "value": "bob"}]).startswith("value_rejected")


def test_a_field_for_tags_says_what_it_has_not_taken(agent, site):
    agent.open(
        site.page("""<form><div><label for=tags>Tags</label><div><span id=chips></span><input aria-label=Tags oninput="
        const parts = value.split(','); value = parts.pop().trim();
        for (const tag of parts) { chips.append(Object.assign(document.createElement('b'), { innerText: tag })); tags.value += ',' + tag }">
        </div><input id=tags name=tags value=spring style="display: none"></div></form>""")
    )
    assert "hidden field" in agent.call("fill", name="Tags", text="")
    assert "only the start" in agent.call("fill", name="Tags", text="compost, mulch")
    assert agent.evaluate("tags.value") == "spring,compost"
