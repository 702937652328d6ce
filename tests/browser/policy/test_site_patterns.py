"""Site patterns, in each browser's own URL parser. tests/unit/js/sites.test.js has the rules themselves."""

from hypothesis import HealthCheck, given, seed, settings
from hypothesis import strategies as st

quick = settings(max_examples=40, deadline=None, database=None, suppress_health_check=list(HealthCheck))


def shut_out(person, url, allowed=(), blocked=()):
    access = person.follow("background/policy/levels", "migrateLists", [allowed, blocked])
    rules = person.follow("background/policy/levels", "personsRules", [access])
    site = person.follow("background/policy/sites", "siteOfUrl", [url])
    return bool(site) and person.follow("background/policy/levels", "lookUp", [rules, site], "level") == "blocked"


def test_any_text_is_refused_or_is_a_site_that_reads_back_the_same(person):
    @seed(5)
    @quick
    @given(st.text() | st.text("ab.:*/[]@80é%-", max_size=12))
    def check(text):
        if site := person.follow("background/policy/sites", "parseSite", [text]):
            written = person.follow("background/policy/sites", "siteText", [site])
            assert person.follow("background/policy/sites", "parseSite", [written]) == site
        else:
            assert shut_out(person, "https://a.example/", allowed=[text])

    check()


def test_ports_addresses_and_precedence(person):
    for pattern, url, covered in [
        ("a.example:443", "https://a.example/", True),
        ("a.example:80", "https://a.example/", False),
        ("localhost:3000", "http://localhost:3001/", False),
        ("127.0.0.1", "http://0x7f.1:8000/", True),
        ("[::1]", "http://[0:0::1]:8000/", True),
        ("bücher.example", "https://xn--bcher-kva.example/", True),
        ("a.example", "about:reader?url=https%3A%2F%2Fa.example%2F", True),
        ("*://*.A.EXAMPLE./*", "https://b.a.example.:8443/a#b", True),
        ("a.example", "wss://user:x@a.example", True),
        ("a.example", "blob:https://a.example/1", True),
        ("a.example", "view-source:https://a.example/", True),
        ("a.example", "https://a.example@q/a.example", False),
        ("*", "https://a.example/", True),
        ("*", "about:blank", False),
    ]:
        assert shut_out(person, url, blocked=[pattern]) == covered, (pattern, url)
    assert shut_out(person, "https://pay.a.example/", allowed=["a.example"], blocked=["pay.a.example"])
