"""Site patterns, in each browser's own URL parser."""

from hypothesis import HealthCheck, given, seed, settings
from hypothesis import strategies as st

labels = st.text("abcxyz", min_size=1, max_size=5)
hosts = st.lists(labels, min_size=1, max_size=3).map(".".join)
spellings = st.sampled_from(["{}", " {} ", "*.{}", "{}.", "https://{}/login?next=a.b", "*://*.{}/*"])
addresses = st.sampled_from(
    ["http://{}/", "https://{}.:8443/a#b", "wss://user:x@{}", "blob:https://{}/1", "view-source:https://{}/"]
)
quick = settings(max_examples=40, deadline=None, database=None, suppress_health_check=list(HealthCheck))


def shut_out(person, url, allowed=(), blocked=()):
    return person.follow("background/sites", "siteFilter", [allowed, blocked], [url])


def test_a_pattern_covers_its_host_and_subdomains_and_no_lookalike(person):
    @seed(5)
    @quick
    @given(hosts, labels, spellings, addresses, st.booleans())
    def check(host, label, spelling, address, shouting):
        pattern = spelling.format(host.upper() if shouting else host)
        for covered in (host, f"{label}.{host}"):
            assert shut_out(person, address.format(covered), blocked=[pattern])
            assert not shut_out(person, address.format(covered), allowed=[pattern])
        for url in (address.format(f"q{host}"), address.format(f"{host}.q"), f"https://{host}@q/{host}"):
            assert shut_out(person, url, allowed=[pattern])
            assert not shut_out(person, url, blocked=[pattern])

    check()


def test_any_text_is_refused_or_is_a_site_that_reads_back_the_same(person):
    @seed(5)
    @quick
    @given(st.text() | st.text("ab.:*/[]@80é%-", max_size=12))
    def check(text):
        if site := person.follow("background/sites", "parseSite", [text]):
            written = person.follow("background/sites", "siteText", [site])
            assert person.follow("background/sites", "parseSite", [written]) == site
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
        ("*", "https://a.example/", True),
        ("*", "about:blank", False),
    ]:
        assert shut_out(person, url, blocked=[pattern]) == covered, (pattern, url)
    assert shut_out(person, "https://pay.a.example/", allowed=["a.example"], blocked=["pay.a.example"])
