"""Turns the HTML that frames report as rendered into Markdown."""

import re

import lxml.html
from bs4 import BeautifulSoup, Tag
from markdownify import MarkdownConverter

from bridge.results.paging import escape_lookalikes

# Characters that end a line for some readers, drive a terminal, or that the parser refuses.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]")
_SHORTEST_ARTICLE = 500
_SHARE_KEPT = 0.7
_WIDEST_SPAN = 1000


def _prose_length(tree: lxml.html.HtmlElement, path: str = "//text()[not(ancestor::a)]") -> int:
    return sum(len(text.strip()) for text in tree.xpath(path))


def _main_content(html: str) -> str:
    """The article in a page that marks no main part; the whole page where the extractor would lose too much."""
    page = lxml.html.document_fromstring(html)
    if _prose_length(page, "//p//text()") < _SHORTEST_ARTICLE:
        return html
    # Most pages do not get here, and it takes megabytes.
    from readability import Document

    summary: str = Document(html).summary()
    article = lxml.html.document_fromstring(summary)
    blocks = "count(//table | //pre)"
    if _prose_length(article) < _SHARE_KEPT * _prose_length(page) or article.xpath(blocks) < page.xpath(blocks):
        return html
    titles = [] if article.xpath("//h1") else page.xpath("//h1")[:1]
    return "".join(lxml.html.tostring(title, encoding="unicode", with_tail=False) for title in titles) + summary


def _span(cell: Tag, name: str) -> int:
    given = str(cell.get(name, ""))
    return min(int(given), _WIDEST_SPAN) if re.fullmatch("[1-9][0-9]{0,8}", given) else 1


def _part_headings(table: Tag) -> None:
    """In a cell, the converter sets a plain block apart from the text beside it, but not a heading."""
    for heading in table.find_all(["h1", "h2", "h3", "h4", "h5", "h6"]):
        heading.name = "div"


def _square_up(table: Tag, page: BeautifulSoup) -> None:
    """Markdown has no cell that spans rows, so each row that one reaches into gets its own."""
    covered_until: dict[int, int] = {}
    for number, row in enumerate(table.find_all("tr")):
        column = 0
        for cell in row.find_all(["td", "th"]):
            while covered_until.get(column, 0) > number:
                cell.insert_before(page.new_tag(cell.name, string="(as above)"))
                column += 1
            width = _span(cell, "colspan")
            covered_until |= dict.fromkeys(range(column, column + width), number + _span(cell, "rowspan"))
            column += width


def _index(part: Tag, name: str) -> int | None:
    given = str(part.get(name, ""))
    return int(given) if re.fullmatch("[0-9]{1,9}", given) else None


def _rebuild(table: Tag, page: BeautifulSoup) -> None:
    """Makes plain rows of a grid, which wraps its cells, splits rows at pinned columns and leaves cells out."""
    parts = table.find_all("tr")
    numbers = [_index(part, "aria-rowindex") for part in parts]
    numbered = None not in numbers
    rows: dict[int, list[Tag]] = {}
    for place, (part, number) in enumerate(zip(parts, numbers, strict=True)):
        cells = [cell.extract() for cell in part.extract().find_all(["td", "th"])]
        rows.setdefault((number or 0) if numbered else place, []).extend(cells)
    columns = {_index(cell, "aria-colindex") for cells in rows.values() for cell in cells}
    aligned = None not in columns and not any(cell.has_attr("colspan") for cells in rows.values() for cell in cells)
    captions = [caption.extract() for caption in table.find_all("caption")]
    # What is left is no cell: a toolbar, or a note that there are no rows.
    rest = page.new_tag("div")
    rest.extend(list(table.contents))
    table.insert_after(rest)
    table.extend(captions)
    for _, cells in sorted(rows.items()):
        by_column = {_index(cell, "aria-colindex"): cell for cell in cells}
        if aligned and len(by_column) == len(cells) > 0:
            cells = [
                by_column.get(column) or page.new_tag(cells[0].name) for column in sorted(columns, key=lambda c: c or 0)
            ]
        if cells:
            row = page.new_tag("tr")
            row.extend(cells)
            table.append(row)


def to_markdown(html: str, *, extract: bool) -> str:
    html = f"<body>{_CONTROL.sub(' ', html)}</body>"
    page = BeautifulSoup(_main_content(html) if extract else html, "lxml")
    for table in page.find_all("table"):
        _part_headings(table)
        if table.has_attr("role") and not table.find("table"):
            _rebuild(table, page)
        if "rowspan=" in html:
            _square_up(table, page)
        for text in table.find_all(string=re.compile(r"\|")):
            text.replace_with(text.replace("|", r"\|"))
    converter = MarkdownConverter(
        heading_style="ATX",
        bullets="-",
        escape_underscores=False,
        escape_asterisks=False,
        table_infer_header=True,
        keep_inline_images_in=["td", "th", "a"],
        code_language_callback=lambda block: block.get("lang"),
        sup_symbol="^",
        sub_symbol="~",
    )
    return escape_lookalikes(converter.convert_soup(page).strip())
