"""Tasks in Wagtail's admin. `site` is its address, and pages are given by their ids."""


def sign_in(agent, site, user, password):
    agent.open(url=f"{site}/admin/login/")
    fields = [
        {"ref": agent.ref('textbox "Username'), "value": user},
        {"ref": agent.ref('textbox "Password'), "value": password},
    ]
    agent.fill_form(fields=fields, submit=True, until={"text": "Documents"})


def open_editor(agent, site, page):
    agent.open(url=f"{site}/admin/pages/{page}/edit/", waitUntil="load")


def publish(agent):
    agent.click(name="More actions", until={"text": "Submit to Moderators"})
    agent.click(name="Publish", role="button", until={"text": "published."})


def intro_field(agent):
    return agent.ref_near('region "Intro"', "textbox")


def publish_article(agent, site, parent, title, date, intro):
    agent.open(url=f"{site}/admin/pages/add/news/article/{parent}/", waitUntil="load")
    fields = [
        {"ref": agent.ref('textbox "Title'), "value": title},
        {"name": "Date", "role": "textbox", "value": date},
        {"ref": intro_field(agent), "value": intro},
    ]
    agent.fill_form(fields=fields)
    publish(agent)


def write_formatted_intro(agent, site, page, bold_line, items):
    """With the editor's shortcuts: Control+B, and a hyphen that starts a list."""
    open_editor(agent, site, page)
    agent.press(ref=intro_field(agent), key="Control+B")
    agent.type(text=f"{bold_line}\n- ")
    agent.press(key="Control+B")
    agent.type(text="\n".join(items))
    publish(agent)


def append_block(agent, kind):
    agent.click(ref=agent.last_ref('button "Insert a block"'))
    agent.click(ref=agent.ref(f'option "{kind}"'))


def add_heading_and_paragraph(agent, site, page, heading, paragraph):
    open_editor(agent, site, page)
    for kind, text in (("Heading", heading), ("Paragraph", paragraph)):
        append_block(agent, kind)
        agent.fill(ref=agent.ref_near(f'region "{kind}', "textbox"), text=text)
    publish(agent)


def add_related_page(agent, site, page, title):
    open_editor(agent, site, page)
    append_block(agent, "Related")
    agent.click(name="Choose a page", role="button", until={"text": "Page 1 of"})
    agent.fill(ref=agent.ref('textbox "Search term"'), text=title, until={"text": "1 match"})
    agent.click(name=title, role="link", until={"text": "Page 1 of", "state": "hidden"})
    publish(agent)


def rearrange_blocks(agent, site, page, move_down, delete):
    """The blocks are headings, given by their texts."""
    open_editor(agent, site, page)
    agent.click(name="Move down", within=move_down)
    agent.click(name="Delete", within=delete)
    publish(agent)


def promote(agent, site, page, slug, title_tag):
    open_editor(agent, site, page)
    agent.click(name="Promote", role="tab")
    fields = [
        {"ref": agent.ref('textbox "Slug'), "value": slug},
        {"ref": agent.ref('textbox "Title tag'), "value": title_tag},
        {"ref": agent.ref('checkbox "Show in menus'), "value": True},
    ]
    agent.fill_form(fields=fields)
    publish(agent)


def drag_page(agent, site, parent, title, onto):
    agent.open(url=f"{site}/admin/pages/{parent}/?ordering=ord", waitUntil="load")
    handle, place = (agent.ref_near(f'link "{text}"', 'button "Drag', backwards=True) for text in (title, onto))
    agent.drag(ref=handle, toRef=place, until={"text": "has been moved"})


def unpublish(agent, site, parent, titles):
    agent.open(url=f"{site}/admin/pages/{parent}/", waitUntil="load")
    boxes = [agent.ref_near(f'link "{title}"', "checkbox", backwards=True) for title in titles]
    agent.fill_form(fields=[{"ref": box, "value": True} for box in boxes], until={"text": "pages selected"})
    agent.click(ref=agent.ref('link "Unpublish'), until={"text": "Yes, unpublish"})
    agent.click(name="Yes, unpublish", until={"text": "have been unpublished"})


def upload_document(agent, site, file, title, tags):
    agent.open(url=f"{site}/admin/documents/multiple/add/", waitUntil="load")
    agent.upload(ref=agent.ref("type=file"), files=[str(file)], until={"text": "Upload successful"})
    agent.fill(ref=agent.ref('textbox "Title'), text=title)
    agent.type(ref=agent.ref_near('"Tags', "textbox"), text="\n".join(tags), pressEnter=True)
    agent.click(name="Update", role="button", until={"text": "Document updated"})
