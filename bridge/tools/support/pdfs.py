"""`read` for a PDF: one that a tab shows, or a file whose text the client has sent."""

import base64
import re

from bridge.protocol import diagnostics
from bridge.results.paging import Pager, escape_lookalikes, resume
from bridge.shared.pdf_text import PdfText, pdf_text
from bridge.tools.call import Call
from bridge.tools.tab import Tab

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_LIKE_A_HEADING = re.compile(r"^(?=\s*## Page \d)", re.M)
_FILE = ("file", 0)


def _by_page(call: Call, text: PdfText) -> str:
    pages, count = [_CONTROL.sub("", page) for page in text["pages"]], text["count"]
    if len(pages) == count and not any(pages):
        remedy = "Look at it in a tab with `screenshot`."
        return f"this PDF has {count} page{'s' * (count != 1)} and no text, so it is probably a scan. {remedy}"
    blocks = [f"note: the PDF is too long, so only its first {len(pages)} pages are given"] * (len(pages) < count)
    for number, page in enumerate(call.state.secrets.mask(pages), 1):
        shown = _LIKE_A_HEADING.sub(r"\\", escape_lookalikes(page)) or "(no text; it may be a scan)"
        blocks.append(f"## Page {number} of {count}\n{shown}")
    return "\n\n".join(blocks)


class _TabPdfPager(Pager[Tab]):
    """The viewer has no document token, so `document` is the PDF's URL."""

    async def is_current(self, tab: Tab) -> bool:
        return await shown_pdf_url(tab, self.frame_id) == self.document


async def shown_pdf_url(tab: Tab, frame_id: int) -> str | None:
    if "readPdf" not in tab.browser.profile["capabilities"]:
        return None
    return await tab.send(diagnostics.PDF_URL({"frameId": frame_id}))


async def read_shown_pdf(tab: Tab, frame_id: int, max_chars: int) -> str | None:
    """None if the frame shows none."""
    if not (url := await shown_pdf_url(tab, frame_id)):
        return None
    data = base64.b64decode(await tab.send(diagnostics.FETCH_PDF({"frameId": frame_id})))
    text = _by_page(tab.call, await pdf_text(data, tab.call.seconds_left()))
    return await _TabPdfPager(frame_id, url, text, quoted=False).page(tab, max_chars)


class _File:
    """Stands where paging expects a tab."""

    def __init__(self, call: Call) -> None:
        self.key, self.pagers = _FILE, call.state.pagers

    def heading(self) -> str:
        return ""

    async def document_token(self, frame_id: int) -> str:
        return ""


async def read_pdf_file(call: Call, text: PdfText, max_chars: int) -> str:
    return await Pager[_File](0, "", _by_page(call, text), quoted=False).page(_File(call), max_chars)


async def resume_pdf_file(call: Call, cursor: str, max_chars: int) -> str | None:
    """None if the cursor is not of a file."""
    pager = call.state.pagers.get(cursor.partition("-")[0])
    return await resume(_File(call), cursor, max_chars) if pager and pager.tab == _FILE else None
