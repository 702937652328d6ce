"""A Streamlit application. `?page=` chooses the widgets, and Save writes the server's values to `?record=`.json."""

import datetime
import json
from pathlib import Path

import streamlit as st


def save(values):
    path = Path(f"{Path(st.query_params['record']).name}.json")
    path.with_suffix(".part").write_text(json.dumps(values, default=str))
    path.with_suffix(".part").replace(path)
    st.success("Order saved")


def fields():
    return {
        "Customer": st.text_input("Customer"),
        "Quantity": st.number_input("Quantity", 0, 500, 1),
        "Notes": st.text_area("Notes"),
        "Gift wrap": st.checkbox("Gift wrap"),
        "Express": st.toggle("Express"),
        "Size": st.radio("Size", ["Small", "Medium", "Large"]),
    }


def choices():
    return {
        "Depot": st.selectbox("Depot", [f"Depot {number:03}" for number in range(1, 121)]),
        "Colours": st.multiselect("Colours", ["Red", "Green", "Blue", "Black", "White"]),
        "Packing": st.pills("Packing", ["Box", "Bag", "Crate"]),
        "Payment": st.segmented_control("Payment", ["Card", "Invoice", "Cash"]),
    }


def sliders():
    return {
        "Discount": st.slider("Discount", 0, 100, 10),
        "Weight": st.slider("Weight", 0.0, 5.0, 1.0, 0.25),
        "Priority": st.select_slider("Priority", ["Lowest", "Low", "Normal", "High", "Highest"], "Low"),
    }


def dates():
    return {
        "Delivery day": st.date_input("Delivery day", datetime.date(2031, 1, 15)),
        "Delivery time": st.time_input("Delivery time", datetime.time(9)),
    }


def grid():
    items = [{"Item": item, "Count": count} for item, count in (("Apples", 11), ("Pears", 22), ("Plums", 33))]
    return {row["Item"]: row["Count"] for row in st.data_editor(items)}


def upload():
    files = st.file_uploader("Documents", accept_multiple_files=True)
    st.write(f"Received {len(files)} files")
    return {file.name: file.getvalue().decode() for file in files}


def sections():
    region = st.sidebar.selectbox("Region", ["North", "East", "South", "West"])
    summary, shipping = st.tabs(["Summary", "Shipping"])
    summary.metric("Open orders", 42, "3 since Monday")
    summary.table([{"Carrier": "Road", "Days": 4}, {"Carrier": "Rail", "Days": 6}])
    with shipping.expander("Advanced"):
        return {"Region": region, "Dock": st.text_input("Dock")}


def form():
    with st.form("order"):
        values = {"Customer": st.text_input("Customer"), "Discount": st.slider("Discount", 0, 100, 10)}
        values["Region"] = st.selectbox("Region", ["North", "East", "South", "West"])
        if st.form_submit_button("Save"):
            save(values)


def chat():
    messages = st.session_state.setdefault("messages", [])
    if message := st.chat_input("Your message"):
        messages.append(message)
        save(messages)
    for number, message in enumerate(messages, 1):
        st.chat_message("user").write(message)
        st.chat_message("assistant").write(f"Noted as message {number}")


st.title("Orders")
pages = (fields, choices, sliders, dates, grid, upload, sections, form, chat)
values = {page.__name__: page for page in pages}[st.query_params["page"]]()
if values is not None and st.button("Save"):
    save(values)
