"""Selectors become locator steps."""

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from bridge.shared.errors import BridgeError
from repl.api.selectors import selector_steps


def css(*chain):
    return {"kind": "css", "chain": [each if isinstance(each, tuple) else (" ", each) for each in chain]}


def text(value):
    return {"kind": "text", "text": value}


def exact(value):
    return {"kind": "text", "text": value, "exact": True, "direct": True}


def keep(**conditions):
    return {"kind": "filter", **conditions}


def xpath(expression):
    return {"kind": "xpath", "expression": expression}


STEPS = {
    "text=1) Intro >> a[href]": [text("1) Intro"), css("a[href]")],
    "text=Don't >> text=won't": [text("Don't"), text("won't")],
    'text=5" disk [old >> b': [text('5" disk [old'), css("b")],
    "text=:-( >> nth=-1": [text(":-("), {"kind": "nth", "index": -1}],
    "text =a=b": [text("a=b")],
    'text="a >> b" >> visible=true': [exact("a >> b"), keep(visible=True)],
    r"'it\'s'": [exact("it's")],
    'text="a" or "b"': [exact('a" or "b')],
    r"text=/\(a'/i >> b": [text({"source": r"\(a'", "flags": "i"}), css("b")],
    "(//a[.='>>'])[1] >> ..": [xpath("(//a[.='>>'])[1]"), xpath("..")],
    "xpath=a >> ./b": [xpath("a"), xpath("./b")],
    "a >>> b>>>c >> d": [css("a", "b", "c"), css("d")],
    "css=a>b  c+ d ~e": [css("a", (">", "b"), "c", ("+", "d"), ("~", "e"))],
    ":scope > li": [css((">", "li"))],
    "u+a U+div[title='u+1']": [css("u", ("+", "a"), "U", ("+", 'div[title="u+1"]'))],
    r"#\31 23 .a\>\>b.c\,d\:visible": [css(r"#\31 23", r".a\>\>b.c\,d\:visible")],
    "[title='a, b > c) >> :visible' i]": [css('[title="a, b > c) >> :visible" i]')],
    "a /* b, c */ d": [css("a", "d")],
    "a:is(b, c > d), e": [{"kind": "any", "choices": [[css("a:is(b, c > d)")], [css("e")]]}],
    "a.visible:visible-not::text('x')": [css('a.visible:visible-not::text("x")')],
    r"tr:HAS-TEXT( 'a\29 \'' ).b td": [css("tr.b"), keep(hasText="a)'"), css("td")],
    ":text-is('a')": [css("*"), {"kind": "ownText", "text": "a", "exact": True, "direct": True}],
    "a:has(> b:visible)[c]": [css("a[c]"), keep(has=[css((">", "b")), keep(visible=True)])],
    "a:has([b=':visible'])": [css('a:has([b=":visible"])')],
    "a:not(:has-text('b'))": [css("a"), keep(hasNot=[keep(hasText="b")])],
    "a:not(b:visible)": [css("a"), {"kind": "except", "other": [css("b"), keep(visible=True)]}],
    ":nth-match(a, 2)": [css("*"), {"kind": "and", "other": [css("a"), {"kind": "nth", "index": 1}]}],
    "a:near(b, 9)": [css("a"), {"kind": "layout", "relation": "near", "other": [css("b")], "maxDistance": 9}],
    "*css=a >> text=b": [css("a"), keep(has=[text("b")])],
    'id=a"]b': [css(r'[id="a\"]b"]')],
    'role=tab[name="a]." i][selected]': [
        {"kind": "role", "role": "tab", "name": {"source": r"^a\]\.$", "flags": "i"}, "selected": True}
    ],
}


@pytest.mark.parametrize("selector", STEPS)
def test_steps(selector):
    assert selector_steps(selector) == STEPS[selector]


@pytest.mark.parametrize(
    ("selector", "cause"),
    [
        ("", "empty part"),
        ("a >> >> b", "empty part"),
        ("a[href", "not closed"),
        ("a:has-text('b) >> c", "not closed"),
        ("a)", "no partner"),
        ("a >", "missing"),
        ("a,,b", "missing"),
        ("a > + b", "two combinators"),
        ("a:has-text(b)", "one quoted string"),
        ("a:nth-child(2 of :visible)", "Use `filter`"),
        ("a:nth-match(b, 0)", "a number from 1"),
        ("a:text-matches(b)", "quoted pattern"),
        ("role=button[colour=red]", "getByRole"),
        ("_react=Button", "getByRole"),
        ("*css=a >> *css=b", "several stars"),
        ("nth=first", "with a number"),
        pytest.param(":is(" * 2000 + ")" * 2000, "nested", id="deep"),
        pytest.param(f":nth-child({'1' * 5000})", "too long", id="long"),
    ],
)
def test_a_mistake_is_named(selector, cause):
    with pytest.raises(BridgeError, match=f"^invalid_argument: .*{cause}"):
        selector_steps(selector)


PIECES = [*"'\"`\\()[]>,=:/ ", ">>", " >> ", ">>>", "text=", "text =", "css=", "a", "1", "u+", ":has(", ":visible"]


@seed(1)
@settings(max_examples=300, deadline=None, database=None)
@given(
    st.lists(
        st.sampled_from(
            [*PIECES, *"\n\0\ud800{#@", "/*", "url(", ":not(", ":text(", "role=", "*", ":near(", ":nth-match("]
        ),
        max_size=10,
    )
)
def test_any_selector_gives_steps_or_invalid_argument(pieces):
    try:
        assert selector_steps("".join(pieces))
    except BridgeError as error:
        assert error.code == "invalid_argument"
