"""Entered secrets are masked in their usual spellings, and ordinary text is left alone."""

import base64
import html
import json
import random
from urllib.parse import quote, quote_plus

import pytest

from bridge.results.masking import MASK, Secrets
from bridge.shared.reply import to_json


def masked(secret, value):
    secrets = Secrets()
    secrets.learn({"field": secret})
    return secrets.mask(value)


SPELLINGS = [
    str,
    str.upper,
    quote,
    quote_plus,
    lambda text: quote(quote_plus(text)),
    lambda text: quote(json.dumps(text, ensure_ascii=False)[1:-1], safe=""),
    lambda text: json.dumps(text)[1:-1],
    lambda text: to_json(to_json(text)[1:-1])[1:-1],
    lambda text: json.dumps(text)[1:-1].replace("&", "\\u0026").replace("/", "\\/"),
    html.escape,
    lambda text: html.escape(html.escape(text)),
    lambda text: html.escape(text).replace("&#x27;", "&apos;").encode("ascii", "xmlcharrefreplace").decode(),
    lambda text: "".join(f"&#{ord(char)};" for char in text),
    lambda text: text.encode().hex(),
    lambda text: base64.b64encode(text.encode()).decode(),
]


def test_any_password_is_masked_in_every_spelling():
    choose = random.Random(1)
    for _ in range(40):
        secret = "k7" + "".join(choose.choices("abZ09 &<>\"'\\/%+=.(é😀", k=choose.randint(4, 12))) + "q"
        for spell in SPELLINGS:
            assert masked(secret, f"<k>{spell(secret)}</k>") == f"<k>{MASK}</k>", secret


@pytest.mark.parametrize("user", ["a", "an", "ann"])
@pytest.mark.parametrize("encode", [base64.b64encode, base64.urlsafe_b64encode])
def test_it_is_found_at_any_offset_in_base64(user, encode):
    encoded = encode(f"{user}:hunter>2???&more".encode()).decode()
    before, mask, after = masked("hunter>2???", encoded).partition(MASK)
    assert mask
    assert len(before + after) <= len(encoded) - 13


def test_the_start_of_a_secret_that_was_cut_off_is_masked():
    assert masked("hunter&2000", '[1] link "Wrong: hunter&2…"') == f'[1] link "Wrong: {MASK}…"'
    assert masked("hunter&2000", "/in?k=hunter%2…") == f"/in?k={MASK}%2…"
    assert masked("hunter&2000", "x" * 1000 + "hunter&20") == "x" * 1000 + MASK
    assert masked("hunter&2000", "a hunter") == "a hunter"


@pytest.mark.parametrize(
    ("secret", "text"),
    [
        ("e", '[1] link "e" /e?e=e'),
        ("12", '[12] cell "12"'),
        ("the", "Enter the password the bank sent, then the other"),
        ("123", '[123] link "Order 123 costs 1.123 or 41234" /orders/123'),
        ("2024", "Copyright 2024, 2024-01-05"),
        ("table", '<table><tr><td>A table</td></tr></table>\ntable "Prices"'),
        ("button", '<button type="button">Go</button> buttons\n[3] button "Go"'),
        ("password", 'Forgot your password? <input type="password"> {"password":1}'),
        ("123456", "91234567 and 0.123456"),
    ],
)
def test_an_ordinary_word_or_number_leaves_the_page_whole(secret, text):
    assert masked(secret, text) == text


@pytest.mark.parametrize("secret", ["4711", "abc", "a&b1", "password", "swordfish", "739104"])
def test_a_short_or_plain_secret_is_masked_where_it_is_a_value(secret):
    for text in ("{}", "/in?k={}&u=ada", "<k>{}</k>", '{{"k":"{}"}}', '"Wrong password: {}"', "<p>PIN: {}.</p>"):
        assert masked(secret, text.format(secret)) == text.format(MASK)


def test_the_protocols_own_words_and_numbers_stay():
    notice = {"kind": "navigation", "frameId": 123456, "url": "/navigation"}
    assert masked("navigation", notice) == notice | {"url": f"/{MASK}"}
    assert masked("123456", notice) == notice


def test_an_address_loses_a_password_that_was_never_seen_and_keeps_its_tokens():
    row = {"url": "/in?u=ada&passwd=x&token=t1&show_password=true#top"}
    assert Secrets().mask(row) == {"url": f"/in?u=ada&passwd={MASK}&token=t1&show_password=true#top"}


def test_exact_results_stay_exact_and_the_rest_of_their_answer_does_not():
    def answer(command, result):
        return Secrets().mask_answer(command, {"result": result, "tab": "hunter2", "secrets": {"a": "hunter2"}})

    for command in ("evaluate", "cookiesOfTab", "screenshot"):
        assert answer(command, "hunter2") == {"result": "hunter2", "tab": MASK}
    assert answer("page", "hunter2") == {"result": MASK, "tab": MASK}
    copied = {"text/plain": "hunter2"}
    assert answer("press", {"outcome": copied, "more": "hunter2"})["result"] == {"outcome": copied, "more": MASK}


def test_a_password_outlasts_its_tab_and_a_code_does_not():
    secrets = Secrets()
    for values in ({"a": "hunter"}, {"a": "hunter2", "b": "739104"}, {}):
        secrets.learn(values)
    assert secrets.mask("the hunter: hunter2, 739104") == f"the hunter: {MASK}, 739104"


def test_a_named_secret_is_masked_in_exact_results_and_its_start_confirms_no_guess():
    def result(command, value):
        answer = {"id": 1, "result": value, "secrets": {"named:0": "Zq7kLm&Wv5", "field": "Zq7kLm&Wv5"}}
        return Secrets().mask_answer(command, answer)["result"]

    assert result("evaluate", {"Zq7kLm&Wv5": ["?k=Zq7kLm%26Wv5", 1]}) == {MASK: [f"?k={MASK}", 1]}
    assert result("page", ["Zq7kL…", "Zq7kX…"]) == ["Zq7kL…", "Zq7kX…"]
    assert result("page", "x" * 1000 + "Zq7kLm%2") == "x" * 1000 + f"{MASK}%2"
