"""Passwords, card security codes and one-time codes reach no reading tool."""

import re

from tests.support.reading import plain

PAGE = """<form>
<label>User <input id=user value=ada></label>
<input id=a type=password aria-label=A value=SECRET-attribute>
<input id=b type=password aria-label=B><input id=c type=password aria-label=C>
<input autocomplete=cc-csc aria-label=D value=SECRET-csc><input autocomplete=one-time-code value=SECRET-otp>
<label>Password <input value=SECRET-toggled-earlier></label><input name=cardCvv value=SECRET-cvv>
<input style="-webkit-text-security:disc" value=SECRET-masked>
<label><input type=checkbox> Keep <input id=d type=password value=SECRET-embedded></label>
<button type=button aria-labelledby=d>x</button><textarea name=passphrase>SECRET-area</textarea>
<div id=host></div><span id=echo></span><iframe srcdoc="<input type=password value=SECRET-frame>"></iframe>
<button type=button id=show>Show</button></form>
<script>
const word = "SEC" + "RET";
host.attachShadow({mode: "closed"}).innerHTML = `<input type=password value=${word}-shadow>`;
b.value = word + "-typed"; c.value = word + "-copied";
show.onclick = () => {
  a.type = b.type = d.type = "text";
  b.dataset.value = b.value;
  echo.textContent = b.value;
  c.replaceWith(Object.assign(document.createElement("input"), {value: c.value}));
};
</script>"""


def everything(agent):
    calls = [
        ("snapshot", {"diff": True}),
        ("snapshot", {}),
        ("snapshot", {"mode": "surface"}),
        ("read", {"mode": "all"}),
    ]
    calls += [
        ("dom", {"selector": "form, form *", "action": action}) for action in ("query", "html", "text", "attributes")
    ]
    if agent.family == "chrome":
        calls.append(("accessibility", {}))
    return "\n".join(agent.call(tool, **args, maxChars=100_000) for tool, args in calls)


def test_secret_values_never_appear(agent, site):
    seen = agent.open(site.page(PAGE), waitUntil="load") + everything(agent)
    seen += agent.call("click", name="Show") + everything(agent)
    reads = ["innerText()", "textContent()", "allInnerTexts()", "allTextContents()"]
    located = [f'await page.locator("form").{read}' for read in reads]
    located.append('await page.locator("#b").getAttribute("data-value")')
    seen += agent.call("run", code=f"page = (await cua.getTab()).playwright; [{', '.join(located)}]")
    assert agent.evaluate("[b.type, echo.textContent]") == ["text", "SECRET-typed"]
    assert re.findall(r".{0,60}SECRET-.{0,20}", seen) == []
    lines = [line.strip() for line in plain(agent.call("snapshot"))]
    assert '[#] textbox "User" value="ada"' in lines
    assert '[#] textbox "B" value=hidden' in lines


def test_a_code_in_separate_boxes_is_secret_and_ordinary_fields_are_not(agent, site):
    boxes = "".join(f"<input maxlength=1 value={digit}>" for digit in "739104")
    ordinary = (
        "<input name=passenger value=Ada><input name=shipping value=Fast><input aria-label='Postal code' value=N1>"
    )
    lines = plain(agent.open(site.page(f"<div><div>{boxes}</div></div>{ordinary}")))
    assert [line.rpartition("value=")[2] for line in lines if "textbox" in line] == ["hidden"] * 6 + [
        '"Ada"',
        '"Fast"',
        '"N1"',
    ]


def test_a_password_that_a_form_puts_into_the_address_is_not_shown(agent, site):
    site.route("/in", "Welcome")
    agent.open(site.page("<form action=/in><input name=u><input name=p type=password><button>Log in</button></form>"))
    values = [{"selector": "[name=u]", "value": "ada"}, {"selector": "[name=p]", "value": "hunter 2&3"}]
    seen = agent.call("fill_form", fields=values, submit=True) + agent.call("snapshot")
    assert site.seen("/in")[0].query == {"u": "ada", "p": "hunter 2&3"}
    assert "/in?u=ada&p=[redacted]" in seen
    assert "hunter" not in seen


def test_an_address_that_only_opts_out_of_suggestions_is_shown(agent, site):
    assert "ada@example.test" in agent.open(
        site.page("<input type=email autocomplete=new-password value=ada@example.test>")
    )


def test_a_hash_in_a_name_does_not_make_a_field_secret(agent, site):
    page = agent.open(
        site.page("""<input name=m_a192246e632fa4b739d0864adaa97b7e value=Ouvrir>
        <input name=2fa_a192246e632fb4b739d0864adaa97b7e value=493021>""")
    )
    assert "Ouvrir" in page
    assert "493021" not in page
