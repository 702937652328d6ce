"""Small PDFs, written by hand. PDFium rebuilds the table of objects that they lack."""


def pdf(*pages, field=None, locked=False):
    """Each page is a list of lines. `field` is the value of a text field on the first."""
    font = "/Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>>>"
    kids = " ".join(f"{10 + 2 * index} 0 R" for index in range(len(pages)))

    def stream(lines, entries="", top=770):
        content = (
            f"BT /F 10 Tf 12 TL 20 {top} Td "
            + "".join(f"<{line.encode('cp1252').hex()}> Tj T* " for line in lines)
            + "ET"
        )
        return f"<<{entries}/Length {len(content)}>>\nstream\n{content}\nendstream"

    objects = {
        1: f"<</Type/Catalog/Pages 2 0 R{'/AcroForm<</Fields[3 0 R]>>' if field else ''}>>",
        2: f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        3: f"<</Type/Annot/Subtype/Widget/FT/Tx/T(name)/V({field})/F 4/Rect[20 20 320 50]/AP<</N 4 0 R>>>>",
        4: stream([field or ""], f"/Type/XObject/Subtype/Form/BBox[0 0 300 30]/Resources<<{font}>>", top=10),
        5: f"<</Filter/Standard/V 1/R 2/P -4/O<{'ab' * 32}>/U<{'cd' * 32}>>>",
    }
    for index, lines in enumerate(pages):
        annotations = "/Annots[3 0 R]" if field and not index else ""
        objects[10 + 2 * index] = (
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<<{font}>>/Contents {11 + 2 * index} 0 R{annotations}>>"
        )
        objects[11 + 2 * index] = stream(lines)
    body = "".join(f"{number} 0 obj\n{text}\nendobj\n" for number, text in objects.items())
    encryption = "/Encrypt 5 0 R/ID[<00><00>]" if locked else ""
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R{encryption}>>\n%%EOF\n".encode()
