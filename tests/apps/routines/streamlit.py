import datetime

from tests.apps.routines.values import pick, word
from tests.apps.tasks import streamlit as tasks


def fields(streamlit, run, _files):
    record = streamlit.new_record("fields")
    varying = {"Customer": f"Zoë {word(run)}", "Quantity": 37 + run, "Notes": f"Ring twice.\nBy the {word(run + 1)}."}
    varying["Size"] = pick(run, "Large", "Medium", "Small")
    values = varying | {"Gift wrap": True, "Express": True}
    yield {"record": record.name, **varying}, lambda agent: tasks.fill_and_save(agent, record.url, values)
    assert record.saved() == values


def choices(streamlit, run, _files):
    record, colours = streamlit.new_record("choices"), [pick(run, "Blue", "Red", "Green"), pick(run, "White", "Black")]
    values = {"Depot": f"Depot {97 - 9 * run % 90:03}", "Colours": colours, "Packing": pick(run, "Crate", "Box", "Bag")}
    values["Payment"] = pick(run, "Invoice", "Cash")
    args = {key: value for key, value in values.items() if key != "Colours"}
    args |= {"record": record.name, "first": colours[0], "second": colours[1]}
    yield args, lambda agent: tasks.choose(agent, record.url, *values.values())
    assert record.saved() == values


def sliders(streamlit, run, _files):
    record = streamlit.new_record("sliders")
    values = {"Discount": 55 - run, "Weight": pick(run, 3.75, 0.5, 2.25), "Priority": pick(run, "High", "Lowest")}
    yield {"record": record.name, **values}, lambda agent: tasks.move_sliders(agent, record.url, values)
    assert record.saved() == values


def date_and_time(streamlit, run, _files):
    record = streamlit.new_record("dates")
    args = {"year": 2032 + run % 3, "month": 11 - run % 11, "day": 28 - run, "hour": 16 - run % 16, "minute": 45 - run}
    moment = datetime.datetime(**args)
    yield {"record": record.name, **args}, lambda agent: tasks.schedule(agent, record.url, moment)
    assert record.saved() == {"Delivery day": str(moment.date()), "Delivery time": str(moment.time())}


def data_editor(streamlit, run, _files):
    record, item = streamlit.new_record("grid"), pick(run, "Pears", "Plums", "Apples")
    args = {"record": record.name, "item": item, "count": 70 + run}
    yield args, lambda agent: tasks.edit_count(agent, record.url, item, 70 + run)
    assert record.saved() == {"Apples": 11, "Pears": 22, "Plums": 33} | {item: 70 + run}


def upload(streamlit, run, files):
    record = streamlit.new_record("upload")
    texts = {f"{word(run)}.txt": f"Total: {run} €\n", f"{word(run + 1)}.csv": "item,count\npears,4\n"}
    paths = [files / name for name in texts]
    for path in paths:
        path.write_text(texts[path.name])
    args = {"record": record.name, "first": str(paths[0]), "second": str(paths[1])}
    yield args, lambda agent: tasks.upload(agent, record.url, paths)
    assert record.saved() == texts


def tab_and_expander(streamlit, run, _files):
    record, values = streamlit.new_record("sections"), {"Region": pick(run, "South", "West"), "Dock": f"Dock {run}"}
    yield {"record": record.name, **values}, lambda agent: tasks.fill_folded_field(agent, record.url, *values.values())
    assert record.saved() == values


def form(streamlit, run, _files):
    record = streamlit.new_record("form")
    values = {"Customer": word(run), "Discount": 80 - run, "Region": pick(run, "West", "East", "North")}
    yield {"record": record.name, **values}, lambda agent: tasks.fill_and_save(agent, record.url, values)
    assert record.saved() == values


def chat(streamlit, run, _files):
    record, messages = streamlit.new_record("chat"), [f"Where is order {run}?", f"Cancel the {word(run)}, please."]
    args = {"record": record.name, "first": messages[0], "second": messages[1]}
    yield args, lambda agent: tasks.chat(agent, record.url, messages)
    assert record.saved() == messages


CASES = [fields, choices, sliders, date_and_time, data_editor, upload, tab_and_expander, form, chat]
