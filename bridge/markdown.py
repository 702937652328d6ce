"""Turns the HTML that frames report as rendered into Markdown."""

import re

import lxml.html
from markdownify import markdownify
from readability import Document

from bridge.paging import escape_lookalikes

# Characters that end a line for some readers, drive a terminal, or that the parser refuses.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]")
_SHORTEST_ARTICLE = 500
_SHARE_KEPT = 0.7


def _prose_length(tree: lxml.html.HtmlElement, path: str = "//text()[not(ancestor::a)]") -> int:
    return sum(len(text.strip()) for text in tree.xpath(path))


def _main_content(html: str) -> str:
    """The article in a page that marks no main part; the whole page where the extractor would lose too much."""
    page = lxml.html.document_fromstring(html)
    if _prose_length(page, "//p//text()") < _SHORTEST_ARTICLE:
        return html
    summary: str = Document(html).summary()
    article = lxml.html.document_fromstring(summary)
    blocks = "count(//table | //pre)"
    if _prose_length(article) < _SHARE_KEPT * _prose_length(page) or article.xpath(blocks) < page.xpath(blocks):
        return html
    titles = [] if article.xpath("//h1") else page.xpath("//h1")[:1]
    return "".join(lxml.html.tostring(title, encoding="unicode", with_tail=False) for title in titles) + summary


def to_markdown(html: str, *, extract: bool) -> str:
    html = f"<body>{_CONTROL.sub(' ', html)}</body>"
    text = markdownify(
        _main_content(html) if extract else html,
        heading_style="ATX",
        bullets="-",
        escape_underscores=False,
        escape_asterisks=False,
        table_infer_header=True,
        keep_inline_images_in=["td", "th", "a"],
        code_language_callback=lambda block: block.get("lang"),
        bs4_options="lxml",
    )
    return escape_lookalikes(text.strip())
