from uuid import uuid4

import pytest

from tests.apps.tasks import wagtail as tasks

pytestmark = pytest.mark.apps


@pytest.fixture
def section(wagtail):
    """A page for the test's articles."""
    return wagtail.new_article("Section")


def test_article_with_date_and_rich_text(wagtail, section, task_agent):
    tasks.publish_article(task_agent, wagtail.url, section, "Harbour reopens", "2032-05-17", "Boats & ferries return.")
    kept = wagtail.published(section, "title", "slug", "date", "intro")
    assert kept == [("Harbour reopens", "harbour-reopens", "2032-05-17", "<p>Boats &amp; ferries return.</p>")]


def test_bold_text_and_list(wagtail, section, task_agent):
    page = wagtail.new_article("Packing", section)
    tasks.write_formatted_intro(task_agent, wagtail.url, page, "Bring these", ["Boots", "Map"])
    kept = wagtail.published(section, "intro")
    assert kept == [("<p><b>Bring these</b></p><ul><li>Boots</li><li>Map</li></ul>",)]


def test_add_blocks(wagtail, section, task_agent):
    page = wagtail.new_article("Timetable", section)
    tasks.add_heading_and_paragraph(task_agent, wagtail.url, page, "Mornings", "The first ferry is at six.")
    kept = wagtail.published(section, "body")
    assert kept == [([("heading", "Mornings"), ("paragraph", "<p>The first ferry is at six.</p>")],)]


def test_page_chooser(wagtail, section, task_agent):
    title = f"Fares{uuid4().int % 10**6}"
    related, page = wagtail.new_article(title), wagtail.new_article("Tickets", section)
    tasks.add_related_page(task_agent, wagtail.url, page, title)
    kept = wagtail.published(section, "body")
    assert kept == [([("related", related)],)]


def test_move_and_delete_blocks(wagtail, section, task_agent):
    page = wagtail.new_article("Seasons", section, headings=["Summer", "Spring", "Monsoon", "Autumn"])
    tasks.rearrange_blocks(task_agent, wagtail.url, page, "Summer", "Monsoon")
    kept = wagtail.published(section, "body")
    assert kept == [([("heading", "Spring"), ("heading", "Summer"), ("heading", "Autumn")],)]


def test_promote_tab(wagtail, section, task_agent):
    page = wagtail.new_article("Contact", section)
    tasks.promote(task_agent, wagtail.url, page, "write-to-us", "Write to the harbour")
    kept = wagtail.published(section, "slug", "seo_title", "show_in_menus")
    assert kept == [("write-to-us", "Write to the harbour", True)]


def test_drag_page_into_order(wagtail, section, task_agent):
    for title in ("Anchors", "Buoys", "Charts"):
        wagtail.new_article(title, section)
    tasks.drag_page(task_agent, wagtail.url, section, "Charts", "Anchors")
    kept = wagtail.published(section, "title")
    assert kept == [("Charts",), ("Anchors",), ("Buoys",)]


def test_unpublish_several_pages(wagtail, section, task_agent):
    for title in ("Anchors", "Buoys", "Charts"):
        wagtail.new_article(title, section)
    tasks.unpublish(task_agent, wagtail.url, section, ["Anchors", "Charts"])
    kept = wagtail.published(section, "title")
    assert kept == [("Buoys",)]


def test_document_with_tags(wagtail, task_agent, tmp_path):
    (file := tmp_path / "fares.txt").write_text("Adults: 4 €\n")
    title = f"Fares {uuid4().hex[:6]}"
    tasks.upload_document(task_agent, wagtail.url, file, title, ["ferry", "prices"])
    assert wagtail.document(title) == ("Adults: 4 €\n", ["ferry", "prices"])
