import datetime

import pytest

from tests.apps.tasks import streamlit as tasks

pytestmark = pytest.mark.apps


def test_fields(streamlit, task_agent):
    record = streamlit.new_record("fields")
    values = {"Customer": "Zoë Park", "Quantity": 37, "Notes": "Ring twice.\nSide door.", "Size": "Large"}
    values |= {"Gift wrap": True, "Express": True}
    tasks.fill_and_save(task_agent, record.url, values)
    assert record.saved() == values


def test_choices(streamlit, task_agent):
    record = streamlit.new_record("choices")
    tasks.choose(task_agent, record.url, "Depot 097", ["Blue", "White"], "Crate", "Invoice")
    assert record.saved() == {
        "Depot": "Depot 097",
        "Colours": ["Blue", "White"],
        "Packing": "Crate",
        "Payment": "Invoice",
    }


def test_sliders(streamlit, task_agent):
    record = streamlit.new_record("sliders")
    values = {"Discount": 55, "Weight": 3.75, "Priority": "High"}
    tasks.move_sliders(task_agent, record.url, values)
    assert record.saved() == values


def test_date_and_time(streamlit, task_agent):
    record = streamlit.new_record("dates")
    tasks.schedule(task_agent, record.url, datetime.datetime(2032, 11, 28, 16, 45))
    assert record.saved() == {"Delivery day": "2032-11-28", "Delivery time": "16:45:00"}


def test_data_editor(streamlit, task_agent):
    record = streamlit.new_record("grid")
    tasks.edit_count(task_agent, record.url, "Pears", 70)
    assert record.saved() == {"Apples": 11, "Pears": 70, "Plums": 33}


def test_upload(streamlit, task_agent, tmp_path):
    record = streamlit.new_record("upload")
    files = {"invoice.txt": "Total: 12 €\n", "list.csv": "item,count\npears,4\n"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    tasks.upload(task_agent, record.url, [tmp_path / name for name in files])
    assert record.saved() == files


def test_sidebar_tab_and_expander(streamlit, task_agent):
    record = streamlit.new_record("sections")
    tasks.fill_folded_field(task_agent, record.url, "South", "Dock 7")
    assert record.saved() == {"Region": "South", "Dock": "Dock 7"}


def test_form(streamlit, task_agent):
    record = streamlit.new_record("form")
    values = {"Customer": "Ada", "Discount": 80, "Region": "West"}
    tasks.fill_and_save(task_agent, record.url, values)
    assert record.saved() == values


def test_chat(streamlit, task_agent):
    record = streamlit.new_record("chat")
    messages = ["Where is order 12?", "Cancel it, please."]
    tasks.chat(task_agent, record.url, messages)
    assert record.saved() == messages
