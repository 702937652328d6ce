import pytest

from tests.support.waiting import wait_until


@pytest.fixture(params=["auto", "dom"])
def act(request, agent):
    """Calls a tool with each kind of input, so that DOM input is held to what the real keyboard does."""
    return lambda tool, **args: agent.call(tool, inputMode=request.param, **args)


def press(act, *keys):
    for key in keys:
        act("press", key=key)


def test_typing_sends_every_event_of_every_key(agent, site, act):
    agent.open(
        site.page("""<input id=f value=x><script>events = [];
        for (const type of ["keydown", "keypress", "beforeinput", "input", "keyup"])
          f.addEventListener(type, (event) => events.push(`${type} ${event.data ?? event.keyCode}`));</script>""")
    )
    act("type", selector="#f", text="a")
    assert agent.evaluate("events") == ["keydown 65", "keypress 97", "beforeinput a", "input a", "keyup 65"]
    act("type", text="É 日😀")
    assert agent.evaluate("f.value") == "xaÉ 日😀"
    act("type", selector="#f", text="new", clear=True, delayMs=5)
    assert agent.evaluate("f.value") == "new"


@pytest.mark.parametrize("markup", ["<input id=f>", "<textarea id=f></textarea>", "<div id=f contenteditable></div>"])
def test_editing_keys(agent, site, act, markup):
    agent.open(site.page(markup))
    read = "(f.value ?? f.textContent).replaceAll('\\xa0', ' ')"
    act("type", selector="#f", text="one two three")
    press(act, "Control+Backspace", "Backspace", "Left", "Left", "X", "Home", "Delete", "Shift+Right", "N", "End", "!")
    assert agent.evaluate(read) == "Ne tXwo!"
    press(act, "super+a", "Backspace")
    assert agent.evaluate(read) == ""
    press(act, "super+z")
    assert agent.evaluate(read) == "Ne tXwo!"


def test_the_caret_moves_in_an_email_field(agent, site, act):
    agent.open(site.page("<input id=f type=email value=a@b.c>"))
    act("type", selector="#f", text="om")
    press(act, "Home", "Right", "x", "Left", "y")
    assert agent.evaluate("f.value") == "ayx@b.com"


def test_enter_submits_once_and_breaks_lines(agent, site, act):
    agent.open(
        site.page("""<form onsubmit="sent.push(event.submitter.value + q.value); return false">
        <input id=q><textarea id=notes></textarea><button value=go:>Go</button></form><script>sent = []</script>""")
    )
    act("type", selector="#notes", text="a\nb")
    act("type", selector="#q", text="cats", pressEnter=True)
    assert agent.evaluate("[notes.value, sent]") == ["a\nb", ["go:cats"]]


def test_enter_reports_the_navigation(agent, site, act):
    agent.open(site.page(f'<form action="{site.page("<h1>Results</h1>")}"><input name=q></form>'))
    assert '"Results"' in act("type", selector="input", text="cats", pressEnter=True)
    assert agent.evaluate("location.search") == "?q=cats"


def test_tab_follows_the_tab_order(agent, site, act):
    agent.open(
        site.page("""<input id=a><input disabled><input hidden><input tabindex=-1><a id=b href=#>b</a>
        <input type=radio name=r><input id=c type=radio name=r checked><div id=d tabindex=0>d</div>""")
    )
    act("click", selector="#a")
    visited = []
    for key in ("Tab", "Tab", "Tab", "Shift+Tab"):
        press(act, key)
        visited.append(agent.evaluate("document.activeElement.id"))
    assert visited == ["b", "c", "d", "c"]


def test_tab_passes_through_a_frame(agent, site, act):
    inner = site.other.page('<input oninput="parent.postMessage(value, `*`)">')
    agent.open(
        site.page(f"""<input id=a><iframe src="{inner}"></iframe><input id=b>
        <script>card = null; onmessage = (event) => typeof event.data == "string" && (card = event.data)</script>"""),
        waitUntil="load",
    )
    act("click", selector="#a")
    act("type", text="1\t2\t3")
    wait_until(lambda: agent.evaluate("[a.value, card, b.value]") == ["1", "2", "3"])


def test_keys_work_controls(agent, site, act):
    agent.open(
        site.page("""<input id=box type=checkbox><button id=go onclick="clicks++">Go</button>
        <input id=r1 type=radio name=r checked><input id=r2 type=radio name=r><input id=level type=range value=5>
        <select id=size><option>S<option>M<option>L</select><dialog id=modal><input></dialog>
        <script>clicks = 0</script>""")
    )
    keys = [("box", "Space"), ("go", "Space"), ("go", "Enter"), ("r1", "Down"), ("level", "Right"), ("size", "l")]
    for target, key in keys:
        act("press", selector=f"#{target}", key=key)
    assert agent.evaluate("[box.checked, clicks, r2.checked, level.value, size.value]") == [True, 2, True, "6", "L"]
    agent.evaluate("modal.showModal()")
    press(act, "Escape")
    assert agent.evaluate("modal.open") is False


def test_a_cancelled_key_has_no_effect(agent, site, act):
    agent.open(site.page("<input id=f onkeydown=\"return event.key != 'b'\">"))
    act("type", selector="#f", text="abc")
    assert agent.evaluate("f.value") == "ac"
    assert agent.fails("type", selector="#f", text="bb").startswith("value_rejected")


def test_typing_follows_the_focus_only_out_of_a_full_field(agent, site, act):
    agent.open(
        site.page("""<input id=a maxlength=1 oninput="b.focus()"><input id=b>
        <input id=c oninput="thief.focus()"><input id=thief>""")
    )
    act("type", selector="#a", text="12")
    assert "1 of 3 keys" in agent.fails("type", selector="#c", text="345")
    assert agent.evaluate("[a.value, b.value, c.value, thief.value]") == ["1", "2", "3", ""]


def test_copy_cut_and_paste_use_the_sessions_clipboard(agent, site):
    agent.open(
        site.page("""<input id=a value="one two one"><input id=b><script>trusted = [];
        for (const type of ["copy", "cut", "paste"])
          addEventListener(type, (e) => trusted.push(e.isTrusted));</script>""")
    )
    agent.call("select_text", selector="#a", text="two ")
    agent.call("press", key="super+x")
    agent.call("press", selector="#b", key="Control+V")
    agent.call("press", key="Shift+Insert")
    # Only a trusted event reaches the system's clipboard.
    assert agent.evaluate("[a.value, b.value, trusted]") == ["one one", "two two ", [False] * 3]


def test_select_text_tells_repeats_apart(agent, site):
    agent.open(site.page("<div id=f contenteditable>a <b>cat</b> and\n   a c<i>at</i>.</div>"))
    assert agent.fails("select_text", selector="#f", text="cat").startswith("ambiguous_target")
    assert agent.fails("select_text", selector="#f", text="dog").startswith("not_found")
    agent.call("select_text", selector="#f", text="cat", prefix="and a ")
    assert agent.evaluate("String(getSelection())") == "cat"
    agent.call("select_text", selector="#f", text="cat", suffix=" and", selectionType="cursor_after")
    agent.call("type", text="s")
    assert agent.evaluate("f.innerText").replace("\xa0", " ") == "a cats and a cat."


def test_pasted_markup_is_formatted_and_inert(agent, site):
    agent.open(site.page("<div id=rich contenteditable></div><textarea id=plain></textarea>"))
    markup = '<b onclick="ran = true">bold</b> text'
    agent.call("paste", selector="#rich", text=markup, format="html")
    agent.call("paste", selector="#plain", text=markup, format="html")
    agent.call("paste", text=" **md**", format="md")
    assert agent.evaluate("[rich.querySelector('b').outerHTML, plain.value]") == ["<b>bold</b>", "bold text **md**"]
    assert agent.fails("paste", selector="body", text="x").startswith("not_editable")


@pytest.mark.only("chrome")
def test_the_first_key_reaches_a_page_that_has_shown_nothing_yet(agent, site):
    agent.open(site.page("<p>Before"))
    for _ in range(5):
        page = "<div id=f contenteditable></div><script>keys = []; f.onkeyup = (event) => keys.push(event.key)</script>"
        agent.call("navigate", url=site.page(page))
        agent.call("type", selector="#f", text="a")
        assert agent.evaluate("[f.textContent, keys]") == ["a", ["a"]]


def test_a_paste_that_the_page_blocks_is_refused_and_one_that_it_shows_elsewhere_is_not(agent, site):
    tags = "tags.append(event.clipboardData.getData('text')); return false"
    agent.open(site.page(f'<input id=blocked onpaste="return false"><input id=to onpaste="{tags}"><p id=tags></p>'))
    assert agent.fails("paste", selector="#blocked", text="a@b.c").startswith("value_rejected:")
    agent.call("paste", selector="#to", text="a@b.c")
    assert agent.evaluate("[blocked.value, tags.textContent]") == ["", "a@b.c"]


def test_each_select_has_its_own_typed_text(agent, site):
    agent.open(
        site.page("<select id=month><option>Jan<option>Mar</select><select id=year><option>2000<option>1990</select>")
    )
    agent.call("type", selector="#month", text="M", inputMode="dom")
    agent.call("type", selector="#year", text="1", inputMode="dom")
    assert agent.evaluate("[month.value, year.value]") == ["Mar", "1990"]


@pytest.mark.parametrize("focused", ["document.body", "pane"])
def test_text_that_no_field_takes_is_noted_also_if_it_leaves_the_page(agent, site, focused):
    site.route("/next", "Next")
    agent.open(
        site.page(f"""<div id=pane tabindex=0>Articles</div>
        <script>{focused}.focus(); onkeyup = ({{key}}) => key == "n" && location.assign("/next")</script>""")
    )
    assert "no field has the focus" in agent.call("type", text="on", until={"url": "/next"})
