"""Lists and grids that draw only what is in view."""

import re

import pytest

# It has no markup for rows, and every text comes twice.
LIST = """<div id=box aria-label=Log style="height:200px; overflow:auto"><div id=rows
style="height:3000px; position:relative"></div></div><script>
(box.onscroll = () => {
  const first = Math.floor(box.scrollTop / 25);
  rows.innerHTML = [...Array(10).keys()].map((n) => n + first).filter((n) => n < 120)
    .map((n) => `<div style="position:absolute; top:${n * 25}px; height:25px">Entry ${n >> 1}.</div>`).join("");
})()</script>"""
# Its rows and cells are in reverse order, and it draws three of its five columns at a time.
GRID = """<style>[role=row], [role=row] * { position: absolute; height: 20px } [role=row] * { width: 100px }</style>
<div role=grid aria-rowcount=61 aria-colcount=5 style="width:220px; position:relative">
<div id=head style="height:20px; overflow:hidden; position:relative"></div>
<div id=box style="height:200px; overflow:auto"><div id=rows style="height:1200px; width:500px; position:relative"></div>
</div></div><script>
const from = (first, count, limit) => [...Array(count).keys()].map((n) => n + first).filter((n) => n < limit).reverse();
const row = (index, top, role, text) => `<div role=row aria-rowindex=${index} style="top:${top}px; width:500px">${
  from(Math.floor(box.scrollLeft / 100), 3, 5).map((column) =>
    `<div role=${role} aria-colindex=${column + 1} style="left:${column * 100}px">${text(column)}</div>`).join("")}</div>`;
(box.onscroll = () => {
  head.innerHTML = row(1, 0, "columnheader", (column) => "ABCDE"[column]);
  rows.innerHTML = from(Math.floor(box.scrollTop / 20), 11, 60)
    .map((n) => row(n + 2, n * 20, "gridcell", (column) => "abcde"[column] + n)).join("");
})()</script>"""


def all_pages(agent, **arguments):
    lines, cursor = [], {}
    while True:
        lines += agent.call("read", mode="rows", **arguments, **cursor).splitlines()[1:]
        if not (cut := re.fullmatch(r'cut: cursor="(.+)"', lines[-1])):
            return lines
        cursor = {"cursor": cut[1]}
        lines.pop()


@pytest.mark.parametrize("overflow", ["auto", "hidden"])
def test_a_list_is_searched_and_collected(agent, site, overflow):
    agent.open(site.page(LIST.replace("overflow:auto", f"overflow:{overflow}")))
    assert "Entry 40." in agent.call("scroll", selector="#box", until={"text": "Entry 40."})
    place = agent.evaluate("box.scrollTop")
    assert 80 * 25 - 200 < place <= 81 * 25
    lines = all_pages(agent, maxChars=600, **({} if overflow == "auto" else {"selector": "#box"}))
    assert lines[2:] == [*(f"| Entry {number // 2}. |" for number in range(120)), "", "(120 rows)"]
    assert agent.evaluate("box.scrollTop") == place
    error = agent.fails("scroll", selector="#box", until={"text": "Entry 99."})
    assert error.startswith("timeout:")
    assert "The list has ended" in error


def test_a_grid_is_collected_with_all_its_columns_in_order(agent, site):
    agent.open(site.page(GRID))
    header, _, *rows, _, count = all_pages(agent, role="grid")
    assert header == "| A | B | C | D | E |"
    assert rows == [f"| a{n} | b{n} | c{n} | d{n} | e{n} |" for n in range(60)]
    assert count == "(60 rows)"
    assert agent.evaluate("[box.scrollTop, box.scrollLeft]") == [0, 0]


def test_a_tick_is_read_from_the_checkbox_that_the_page_draws(agent, site):
    row = "<tr><td><div role=checkbox aria-checked={}><input type=checkbox hidden></div><td>{}"
    rows = [row.format("true", "Ann"), row.format("false", "Bob"), row.format("mixed", "Cy")]
    agent.open(site.page(f"<table><tr><th>Pick<th>Name{''.join(rows)}<tr><td><input type=checkbox checked><td>Di"))
    assert all_pages(agent)[2:6] == ["| [x] | Ann |", "| [ ] | Bob |", "| [-] | Cy |", "| [x] | Di |"]


@pytest.mark.parametrize("mode", [{}, {"mode": "rows"}])
def test_headers_that_repeat_their_role_under_a_row_of_groups(agent, site, mode):
    def row(role, *texts):
        return f"<div role=row style='display: flex'>{''.join(f'<div role={role} style=width:90px>{text}</div>' for text in texts)}</div>"

    names = [f"<div role=columnheader>{name}</div>" for name in ("Run", "Created")]
    rows = row("columnheader", "", "") + row("columnheader", *names) + row("gridcell", "run-39", "today")
    agent.open(site.page(f"<div role=grid>{rows}</div>"))
    table = agent.call("read", **mode)
    assert "| Run | Created |" in table and "| run-39 | today |" in table


def test_rows_keep_the_headings_of_their_groups(agent, site):
    html = """<table><tr><th>Id<th>Title<tr><th colspan=2>Urgent<tr><td>1<td>Leak
    <tr><th colspan=2>Later<tr><td>2<td>Paint</table>"""
    agent.open(site.page(html))
    assert re.findall(r"\w+", " ".join(all_pages(agent))) == [
        "Id",
        "Title",
        "Urgent",
        "1",
        "Leak",
        "Later",
        "2",
        "Paint",
        "4",
        "rows",
    ]


def test_a_striped_table_above_a_spacer_says_that_it_has_more_rows(agent, site):
    rows = "".join(f"<tr class={'even' if n % 2 else 'odd'} height=30><td>Order {n}" for n in range(10))
    table = f"<table cellspacing=0><tbody>{rows}<tbody style='height:2700px'><tr></table>"
    agent.open(site.page(f"<div style='height:200px; overflow:auto'>{table}</div>"))
    assert "10 of about 100 rows are rendered" in agent.call("snapshot", find="Order 50")


def test_rows_give_every_control_of_a_cell(agent, site):
    stars = "<input type=radio><input type=radio checked><input type=radio>"
    agent.open(site.page(f"<table><tr><th>Item<th>Stars<tr><td>Lamp<td>{stars}</table>"))
    assert "| Lamp | [ ] [x] [ ] |" in all_pages(agent)


def test_a_list_below_other_content_has_no_more_rows(agent, site):
    cards = "".join(f"<div class=book style='height:40px'>The book with the number {n}</div>" for n in range(12))
    agent.open(
        site.page(f"<div style='height:300px; overflow:auto'><p style='height:500px'>New<div>{cards}</div></div>")
    )
    assert "rows are rendered" not in agent.call("snapshot")


@pytest.mark.parametrize("arrives", [True, False])
def test_rows_that_are_not_drawn_until_they_are_fetched(agent, site, arrives):
    agent.open(
        site.page(f"""<div id=box style="height: 300px; overflow: auto"><div id=log style="height: 2400px; position: relative">
        </div></div><script>let isLoaded = false;
        function draw() {{
          const first = Math.floor(box.scrollTop / 20);
          const lines = Array.from({{length: 16}}, (_, n) => first + n).filter((n) => n < 120);
          const isLate = (n) => !isLoaded && n >= 50 && n < 90;
          if ({int(arrives)} && lines.some(isLate)) setTimeout(() => {{ isLoaded = true; draw() }}, 700);
          log.innerHTML = lines.filter((n) => !isLate(n))
            .map((n) => `<div style="position: absolute; top: ${{n * 20}}px; height: 20px">line ${{n}}.</div>`).join("");
        }}
        box.onscroll = draw; draw()</script>""")
    )
    result = agent.call("read", mode="rows")
    assert all(f"line {n}." in result for n in range(120)) == arrives
    assert ("rows may be missing" in result) == (not arrives)
