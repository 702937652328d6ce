"""Tasks in sites/orders.py. `url` is that of the page that has the widgets."""


def open_page(agent, url):
    agent.open(url=url, until={"text": "Save"})


def save(agent):
    agent.click(name="Save", role="button", until={"text": "Order saved"})


def fill_and_save(agent, url, values):
    """`values` are by the widgets' labels."""
    open_page(agent, url)
    agent.fill_form(fields=[{"name": label, "value": value} for label, value in values.items()])
    save(agent)


def choose(agent, url, depot, colours, packing, payment):
    open_page(agent, url)
    agent.select(name="Colours", role="combobox", labels=colours)
    values = {"Depot": depot, "Packing": packing, "Payment": payment}
    agent.fill_form(fields=[{"name": label, "value": value} for label, value in values.items()])
    save(agent)


def move_sliders(agent, url, values):
    open_page(agent, url)
    agent.fill_form(fields=[{"ref": agent.ref(f'slider "{label}'), "value": value} for label, value in values.items()])
    save(agent)


def schedule(agent, url, moment):
    open_page(agent, url)
    parts = ("year", "month", "day", "hour", "minute")
    fields = [{"ref": agent.ref(f'spinbutton "{part},'), "value": str(getattr(moment, part))} for part in parts]
    agent.fill_form(fields=fields)
    save(agent)


def edit_count(agent, url, item, count):
    """The grid is drawn on a canvas, so its cells are operated by keys."""
    open_page(agent, url)
    agent.press(ref=agent.ref_near(f'"{item}"'), key="Enter", until={"settled": True})
    agent.type(text=str(count), clear=True, pressEnter=True, until={"settled": True})
    save(agent)


def upload(agent, url, files):
    open_page(agent, url)
    agent.upload(name="Upload", files=list(map(str, files)), until={"text": f"Received {len(files)} files"})
    save(agent)


def fill_folded_field(agent, url, region, dock):
    open_page(agent, url)
    agent.click(name="Shipping", until={"text": "Advanced"})
    agent.click(name="Advanced", expand=True, until={"text": "Dock"})
    agent.fill_form(fields=[{"name": "Dock", "value": dock}, {"name": "Region", "value": region}])
    save(agent)


def chat(agent, url, messages):
    agent.open(url=url, until={"settled": True})
    for number, message in enumerate(messages, 1):
        agent.type(name="Your message", text=message, pressEnter=True, until={"text": f"Noted as message {number}"})
