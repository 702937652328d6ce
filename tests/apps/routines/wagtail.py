from uuid import uuid4

from tests.apps.routines.values import pick, word
from tests.apps.tasks import wagtail as tasks


def with_page(wagtail, run, **content):
    section = wagtail.new_article("Section")
    return section, wagtail.new_article(f"About the {word(run + 9)}", section, **content)


def with_pages(wagtail, run):
    section, titles = wagtail.new_article("Section"), [word(run + index).title() for index in range(3)]
    for title in titles:
        wagtail.new_article(title, section)
    return section, titles


def article(wagtail, run, _files):
    section = wagtail.new_article("Section")
    args = {"parent": section, "title": f"The {word(run)} reopens", "date": f"2032-05-{run + 10}"}
    args["intro"] = f"Boats & the {word(run + 1)} return."
    yield args, lambda agent: tasks.publish_article(agent, wagtail.url, *args.values())
    kept = (args["title"], f"the-{word(run)}-reopens", args["date"], f"<p>{args['intro'].replace('&', '&amp;')}</p>")
    assert wagtail.published(section, "title", "slug", "date", "intro") == [kept]


def bold_and_list(wagtail, run, _files):
    (section, page), (bold, first, second) = with_page(wagtail, run), (word(run + index) for index in range(3))
    args = {"page": page, "bold": bold, "first": first, "second": second}
    yield args, lambda agent: tasks.write_formatted_intro(agent, wagtail.url, page, bold, [first, second])
    assert wagtail.published(section, "intro") == [(f"<p><b>{bold}</b></p><ul><li>{first}</li><li>{second}</li></ul>",)]


def add_blocks(wagtail, run, _files):
    section, page = with_page(wagtail, run)
    args = {"page": page, "heading": word(run), "text": f"The first {word(run + 1)} is at six."}
    yield args, lambda agent: tasks.add_heading_and_paragraph(agent, wagtail.url, *args.values())
    assert wagtail.published(section, "body") == [([("heading", word(run)), ("paragraph", f"<p>{args['text']}</p>")],)]


def page_chooser(wagtail, run, _files):
    title = f"Fares{uuid4().int % 10**6:06}"
    related, (section, page) = wagtail.new_article(title), with_page(wagtail, run)
    yield {"page": page, "title": title}, lambda agent: tasks.add_related_page(agent, wagtail.url, page, title)
    assert wagtail.published(section, "body") == [([("related", related)],)]


def move_and_delete_blocks(wagtail, run, _files):
    moved, passed, deleted, other = (word(run + index) for index in range(4))
    headings = pick(run, [moved, passed, deleted, other], [deleted, other, moved, passed])
    section, page = with_page(wagtail, run, headings=headings)
    args = {"page": page, "moved": moved, "deleted": deleted}
    yield args, lambda agent: tasks.rearrange_blocks(agent, wagtail.url, *args.values())
    left = pick(run, [passed, moved, other], [other, passed, moved])
    assert wagtail.published(section, "body") == [([("heading", text) for text in left],)]


def promote(wagtail, run, _files):
    section, page = with_page(wagtail, run)
    args = {"page": page, "slug": f"write-to-{word(run)}", "tag": f"Write to the {word(run + 1)}"}
    yield args, lambda agent: tasks.promote(agent, wagtail.url, *args.values())
    assert wagtail.published(section, "slug", "seo_title", "show_in_menus") == [(args["slug"], args["tag"], True)]


def drag_page(wagtail, run, _files):
    section, titles = with_pages(wagtail, run)
    args = {"parent": section, "title": titles.pop(pick(run, 2, 1)), "onto": titles[0]}
    yield args, lambda agent: tasks.drag_page(agent, wagtail.url, *args.values())
    assert wagtail.published(section, "title") == [(title,) for title in (args["title"], *titles)]


def unpublish(wagtail, run, _files):
    section, titles = with_pages(wagtail, run)
    left = titles.pop(pick(run, 1, 2, 0))
    args = {"parent": section, "first": titles[0], "second": titles[1]}
    yield args, lambda agent: tasks.unpublish(agent, wagtail.url, section, titles)
    assert wagtail.published(section, "title") == [(left,)]


def document(wagtail, run, files):
    (file := files / f"{word(run)}.txt").write_text(f"Adults: {run} € {uuid4()}\n")
    title, tags = f"Fares {uuid4().hex[:6]}", sorted([word(run + 1), word(run + 2)])
    args = {"file": str(file), "title": title, "first": tags[0], "second": tags[1]}
    yield args, lambda agent: tasks.upload_document(agent, wagtail.url, file, title, tags)
    assert wagtail.document(title) == (file.read_text(), tags)


CASES = [
    article,
    bold_and_list,
    add_blocks,
    page_chooser,
    move_and_delete_blocks,
    promote,
    drag_page,
    unpublish,
    document,
]
