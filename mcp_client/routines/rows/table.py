"""Reads a CSV file as spreadsheets save it, and writes one in which no cell can become a formula."""

import csv
import io
import json
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from bridge.shared.errors import BridgeError
from bridge.shared.home import write_private
from bridge.shared.reply import to_json

SEPARATORS = ",;\t|"
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*(?=[\r\n])', re.IGNORECASE)
# Also inside a cell: a spreadsheet that expects another separator starts a new cell there.
_FORMULA_START = re.compile(r"^(?=[\t\r]|\s*[-=+@＝＋－＠])|(?<=[,;|\t\r\n])(?=\"*[-=+@＝＋－＠])")


@dataclass(frozen=True)
class Row:
    """`number` counts as a spreadsheet does."""

    number: int
    cells: list[str]


@dataclass(frozen=True)
class Table:
    """`columns` has the index of each parameter's."""

    header: list[str]
    rows: list[Row]
    columns: dict[str, int]
    separator: str

    def args_of(self, row: Row) -> dict[str, str]:
        return {name: row.cells[index] for name, index in self.columns.items()}

    def has_column(self, name: str) -> bool:
        return _key(name) in map(_key, self.header)


def read_table(path: Path, params: Sequence[str], encoding: str | None = None) -> Table:
    """The header is the row that names every one of `params`, and that also settles the separator."""
    text = _decode(path, encoding)
    separators = SEPARATORS
    if declared := _DECLARED.match(text):
        separators, text = declared[1], re.sub(r"^(\r\n|\r|\n)", "", text[declared.end() :])
    wanted = set(map(_key, params))
    readings = {separator: _parse(text, separator) for separator in separators}
    headers = [(one, row) for one, (rows, _) in readings.items() for row in rows if wanted <= set(map(_key, row.cells))]
    if not headers:
        raise _no_header(path, params, [row for rows, _ in readings.values() for row in rows])

    def misfit(found: tuple[str, Row]) -> tuple[int, int, bool]:
        """A title may be a parameter's name too, and in a single column a comma may be part of the text."""
        separator, header = found
        rows, problem = readings[separator]
        is_ragged = any(any(row.cells[len(header.cells) :]) for row in rows if row.number > header.number)
        return -sum(map(bool, header.cells)), header.number, bool(problem) or is_ragged

    separator, header = min(headers, key=misfit)
    rows, problem = readings[separator]
    if problem:
        raise _unusable(path, problem)
    keys = [_key(cell) for cell in header.cells]
    if repeated := [name for name in params if keys.count(_key(name)) > 1]:
        raise _unusable(path, f"has several columns for {to_json(repeated[0])}. Rename all but one")
    columns = {name: keys.index(_key(name)) for name in params}
    # Exports that were joined repeat their header. In a single column, that could as well be a value.
    repeats = header.cells if len(header.cells) > 1 else None
    below = [row for row in rows if row.number > header.number and row.cells != repeats]
    return Table(header.cells, [_fitted(path, row, header, columns) for row in below], columns, separator)


def write_table(path: Path, rows: Iterable[Sequence[str]], separator: str) -> None:
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([_FORMULA_START.sub("'", cell) for cell in row] for row in rows)
    # Without the byte-order mark, Excel does not read it as UTF-8.
    write_private(path, text.getvalue().replace("\0", "\ufffd").encode("utf-8-sig", errors="replace"))


def _decode(path: Path, encoding: str | None) -> str:
    data = path.read_bytes()
    try:
        return data.decode(encoding or json.detect_encoding(data)).lstrip("\ufeff")
    except LookupError:
        raise BridgeError("invalid_argument", f"{to_json(encoding)} is no encoding. Try cp1252.") from None
    except UnicodeError:
        remedy = 'Save it as "CSV UTF-8", or name its encoding, as in --encoding cp1252'
        raise _unusable(path, f"is not {encoding or 'UTF-8 or UTF-16'} text. {remedy}") from None


def _parse(text: str, separator: str) -> tuple[list[Row], str]:
    """The rows that are not empty, and what is wrong with the one after them, if there is one."""
    rows, number = [], 0
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for number, cells in enumerate(reader, 1):
            if any(stripped := [cell.lstrip("\ufeff").strip() for cell in cells]):
                rows.append(Row(number, stripped))
    except csv.Error as error:
        return rows, f"cannot be read from row {number + 1} on ({error}). Check the quotes there"
    return rows, ""


def _fitted(path: Path, row: Row, header: Row, columns: dict[str, int]) -> Row:
    width = len(header.cells)
    named = max(index for index, cell in enumerate(header.cells) if cell) + 1
    if any(row.cells[named:]):
        remedy = "Put quotes around a cell that holds the separator, or name every column"
        raise _unusable(path, f"has more cells in row {row.number} than names in its header. {remedy}")
    if missing := [name for name, index in columns.items() if index >= len(row.cells)]:
        raise _unusable(path, f"has no cell for {to_json(missing[0])} in row {row.number}. Complete or remove that row")
    return Row(row.number, (row.cells + [""] * width)[:width])


def _key(name: str) -> str:
    return re.sub(r"[\s_-]+", "", unicodedata.normalize("NFKC", name).casefold())


def _no_header(path: Path, params: Sequence[str], rows: list[Row]) -> BridgeError:
    if not rows:
        return _unusable(path, f"is empty. Give it a header with {to_json(params)}")
    wanted = set(map(_key, params))
    closest = max(rows, key=lambda row: (len(wanted & set(map(_key, row.cells))), len(row.cells), -row.number))
    missing = [name for name in params if _key(name) not in map(_key, closest.cells)]
    has = to_json([cell[:40] for cell in closest.cells[:20]])
    remedy = "Rename a column, or pass one value for all rows as KEY=VALUE"
    return _unusable(path, f"has no column {to_json(missing)}; row {closest.number} has {has}. {remedy}")


def _unusable(path: Path, problem: str) -> BridgeError:
    return BridgeError("invalid_argument", f"{to_json(str(path))} {problem}. Nothing was done.")
