"""Helpers for tests that read snapshots."""

import re


def body(result):
    """A result's lines after the one that names the tab."""
    return result.split("\n")[1:]


def plain(result):
    """The same, with every ref written as [#]."""
    return [re.sub(r"^([-+~]? *)\[\d+\]", r"\1[#]", line) for line in body(result)]


def cursor_of(result):
    match = re.search(r'\ncut: cursor="([\w-]+)"\Z', result)
    return match and match[1]


def all_pages(agent, tool, size, **args):
    """The lines of every page of a result."""
    lines = []
    while True:
        page = agent.call(tool, maxChars=size, **args)
        assert len(page) <= size
        args = {"cursor": cursor_of(page)}
        if not args["cursor"]:
            return lines + body(page)
        lines += body(page)[:-1]


def table(rows):
    cells = "<tr><td>{0}</td><td><a href='/item/{0}'>Item {0}</a></td><td><button>Edit {0}</button></td></tr>"
    return f"<h1>Table</h1><table><tr><th>Id<th>Name<th>Action</tr>{''.join(map(cells.format, range(rows)))}</table>"
