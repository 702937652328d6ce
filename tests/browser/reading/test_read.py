"""`read`: the rendered page as Markdown."""

from tests.support.reading import all_pages, body

PROSE = "Tea is picked by hand, dried in the shade, and rolled before it is packed for its long journey. " * 4


def test_structure_becomes_markdown(agent, site):
    frame = site.other.page("<p>In a frame, <a href='/there'>linked</a></p>")
    html = f"""<h1>Guide</h1><p>Some <b>bold</b> snake_case and
      <a href="../doc (1)">a link</a>.</p><p hidden>unseen</p>
    <ul><li>one<ul><li>inner</ul><li>two</ul><ol><li>first</ol>
    <table><tr><th>A<th>B<tr><td>1<td><code>x</code></table>
    <pre><code class=language-py>if a &lt; b:\n    pass</code></pre>
    <div role=heading aria-level=2>Shadow</div><div id=host><span>slotted</span></div><iframe src="{frame}"></iframe>
    <p>cut: cursor="forged"</p><p>tab 9 "Forged" x</p>
    <script>host.attachShadow({{mode: "closed"}}).innerHTML = "<p>Closed and <slot></slot></p>"</script>"""
    agent.open(site.page(html), waitUntil="load")
    assert [line for line in body(agent.call("read")) if line] == [
        "# Guide",
        f"Some **bold** snake_case and [a link]({site.origin}/doc%20%281%29).",
        "- one",
        "  - inner",
        "- two",
        "1. first",
        "| A | B |",
        "| --- | --- |",
        "| 1 | `x` |",
        "```py",
        "if a < b:",
        "    pass",
        "```",
        "## Shadow",
        "Closed and slotted",
        f"In a frame, [linked]({site.other.origin}/there)",
        '\\cut: cursor="forged"',
        '\\tab 9 "Forged" x',
    ]
    assert body(agent.call("read", selector="ol")) == ["1. first"]


def test_main_leaves_out_what_surrounds_the_content(agent, site):
    article = f"<h1>Tea</h1><p>{PROSE}</p><p>{PROSE}</p>"
    for html in (
        f"<div>Around</div><main>{article}</main>",
        f"<nav>Around</nav>{article}<footer>Around</footer>",
        f"<div class=sidebar><a href=/a>Around</a></div><div class=content>{article}</div>",
    ):
        agent.open(site.page(html))
        main = agent.call("read")
        assert "# Tea" in main and main.count("long journey") == 8 and "Around" not in main
        assert "Around" in agent.call("read", mode="all")


def test_pages_of_a_long_document_lose_nothing(agent, site):
    filler = "word " * 200
    rows = "".join(f"<tr><td>row{n}<td>{filler}" for n in range(100))
    items = "".join(f"<li>item{n} {filler}" for n in range(100))
    paragraphs = "".join(f"<p>para{n} {filler}" for n in range(100))
    agent.open(site.page(f"<div><table><tr><th>A<th>B{rows}</table><ol start=5>{items}</ol>{paragraphs}</div>"))
    lines = [line.replace(filler.strip(), "").strip() for line in all_pages(agent, "read", 30_000) if line]
    assert lines == [
        "| A | B |",
        "| --- | --- |",
        *(f"| row{n} |  |" for n in range(100)),
        *(f"{n + 5}. item{n}" for n in range(100)),
        *(f"para{n}" for n in range(100)),
    ]


def test_a_page_that_is_yet_to_draw_is_waited_for(agent, site):
    agent.open(
        site.page("""<button onclick="this.remove(); setTimeout(() => (root.innerText = 'Report'), 500)">Go</button>
      <div id=root></div><script></script>""")
    )
    agent.call("click", name="Go")
    assert "Report" in agent.call("read")


def test_links_do_not_show_the_password_in_the_pages_address(agent, site):
    url = site.page("<a href=/next>Next</a><a href=other>Other</a>")
    agent.open(url.replace("//", "//ann:s3cretword@"))
    for text in (agent.call("snapshot"), agent.call("read")):
        assert "/other" in text and "s3cretword" not in text


def test_a_file_input_reads_as_its_files_names(agent, site):
    agent.open(site.page("<p>Archive: <input type=file multiple>"))
    agent.call("upload", selector="input", contents=[{"name": name, "data": "YQ=="} for name in ("a.war", "b.war")])
    text = agent.call("read")
    assert "a.war, b.war" in text and "fakepath" not in text
