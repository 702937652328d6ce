"""The program that `pdf_text` runs: `MOST_CHARS PATH`, with the file on stdin if the path is empty. It prints JSON."""

import json
import sys
from contextlib import closing

import pypdfium2


def _page_text(document: pypdfium2.PdfDocument, index: int) -> str:
    if document.get_formtype():
        # What a form's fields hold is not among the page's text until it is flattened and loaded again.
        with closing(document[index]) as page:
            pypdfium2.raw.FPDFPage_Flatten(page, pypdfium2.raw.FLAT_NORMALDISPLAY)
    with closing(document[index]) as page:
        text: str = page.get_textpage().get_text_range()
    # PDFium writes this for a hyphen at the end of a line.
    return "\n".join(text.replace("\ufffe", "-").splitlines()).strip()


def extract(source: str | bytes, room: int) -> object:
    pages: list[str] = []
    try:
        document = pypdfium2.PdfDocument(source)
        document.init_forms()
        while len(pages) < len(document) and room > 0:
            text = _page_text(document, len(pages))
            pages.append(text if len(text) <= room else f"{text[:room]}…")
            room -= len(text) + 1
    except pypdfium2.PdfiumError as error:
        is_locked = error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)
        return "locked" if is_locked else "unreadable"
    return {"pages": pages, "count": len(document)}


if __name__ == "__main__":
    json.dump(extract(sys.argv[2] or sys.stdin.buffer.read(), int(sys.argv[1])), sys.stdout)
