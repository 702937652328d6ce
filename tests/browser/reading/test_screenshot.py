import base64
import io
import re
import time

import pytest
from PIL import Image, ImageChops

from tests.support.agent import ref_of, text_of
from tests.support.waiting import wait_until

RED, WHITE = (255, 0, 0), (255, 255, 255)


def square(left, top, more=""):
    style = f"position:absolute;left:{left}px;top:{top}px;width:80px;height:40px;background:red;border:0"
    return f"<body style='margin:0;background:white'><button aria-label=Square style='{style}' {more}></button>"


def shoot(agent, **arguments):
    text, data = agent.image("screenshot", **{"format": "png"} | arguments)
    return text, Image.open(io.BytesIO(data)).convert("RGB")


def red_box(image):
    red, green, _ = image.split()
    return ImageChops.subtract(red, green).point(lambda level: 255 * (level > 128)).getbbox()


@pytest.mark.parametrize("zoom", [1, 1.5])
def test_one_pixel_is_one_css_pixel_and_clicks_line_up(agent, site, person, cleanup, zoom):
    agent.open(site.page(square(200, 1100, "onclick='window.hit = true'") + "<div style=height:1900px></div>"))
    person.api("tabs.setZoom", agent.tab, zoom)
    cleanup.callback(person.api, "tabs.setZoom", agent.tab, 0)
    wait_until(lambda: agent.evaluate("devicePixelRatio") == pytest.approx(zoom, abs=0.01))
    viewport = agent.evaluate("scrollTo(0, 1000); [innerWidth, innerHeight]")
    _, image = shoot(agent)
    assert list(image.size) == viewport
    assert red_box(image) == pytest.approx((200, 100, 280, 140), abs=1)
    agent.call("click", x=240, y=120)
    assert agent.evaluate("hit") is True
    assert red_box(shoot(agent)[1]) == pytest.approx((200, 100, 280, 140), abs=1)
    assert shoot(agent)[1].getpixel((242, 126)) == RED, "the cursor is in the picture"
    _, whole = shoot(agent, fullPage=True)
    assert whole.height == 1900
    assert red_box(whole) == pytest.approx((200, 1100, 280, 1140), abs=1)


def test_an_element_also_in_a_frame(agent, site):
    frame = site.other.page(square(30, 20))
    page = agent.open(site.page(f"<div style=height:1500px></div><iframe src='{frame}'></iframe>"), waitUntil="load")
    _, image = shoot(agent, ref=ref_of(page, "Square"))
    assert image.size == (80, 40)
    assert image.getpixel((2, 2)) == image.getpixel((77, 37)) == RED


def test_a_picture_that_must_shrink_gives_its_factor(agent, site):
    agent.open(site.page(square(200, 6000) + "<div style=height:8000px></div>"))
    text, image = shoot(agent, fullPage=True)
    assert image.height == 2000
    assert "multiply image pixels by 4 " in text
    assert red_box(image) == pytest.approx((50, 1500, 70, 1510), abs=1)
    assert shoot(agent, maxWidth=300)[1].width == 300


def test_noise_stays_under_a_megabyte(agent, site):
    noise = """const c = canvas.getContext("2d"), d = c.createImageData(1300, 800);
        d.data.forEach((_, i) => d.data[i] = i % 4 == 3 ? 255 : Math.random() * 256); c.putImageData(d, 0, 0)"""
    agent.open(site.page(f"<canvas id=canvas width=1300 height=800></canvas><script>{noise}</script>"))
    text, data = agent.image("screenshot", format="png")
    assert len(data) < 1_000_000
    assert float(re.search(r"shrunk by ([\d.]+)", text)[1]) < 1


def test_marks_and_grid_are_on_the_picture_and_not_in_the_page(agent, site):
    frame = site.other.page("<button>Inner</button>")
    page = agent.open(site.page(square(230, 230) + f"<iframe src='{frame}'></iframe>"), waitUntil="load")
    before = agent.evaluate("document.documentElement.outerHTML")
    text, marked = shoot(agent, annotate=True, grid=True)
    assert [ref_of(text, name) for name in ("Square", "Inner")] == [ref_of(page, name) for name in ("Square", "Inner")]
    _, plain = shoot(agent)
    for point in ((500, 450), (231, 222)):
        assert plain.getpixel(point) == WHITE != marked.getpixel(point)
    assert agent.evaluate("document.documentElement.outerHTML") == before


def test_path_saves_it(agent, site, tmp_path):
    agent.open(site.page(square(0, 0)))
    path = tmp_path / "new folder" / "shot ü.png"
    assert "saved" in agent.call("screenshot", path=str(path))
    with Image.open(path) as image:
        assert (image.format, image.convert("RGB").getpixel((5, 5))) == ("PNG", RED)
    assert (
        "opens no path" in agent.home.http("POST", "/v1/tools/browser_screenshot", json={"path": "x", "tabId": 1}).text
    )
    assert Image.open(io.BytesIO(agent.image("screenshot")[1])).format == "JPEG"


def test_a_file_of_another_kind_is_not_replaced(agent, site, tmp_path):
    agent.open(site.page("<p>Page"))
    thesis, earlier = tmp_path / "thesis.txt", tmp_path / "earlier.PNG"
    for path in (thesis, earlier):
        path.write_text("kept")
    assert agent.fails("screenshot", path=str(thesis)).startswith("invalid_argument:")
    agent.call("screenshot", path=str(earlier))
    assert (thesis.read_bytes(), earlier.read_bytes()[1:4]) == (b"kept", b"PNG")


@pytest.mark.only("chrome")
def test_a_very_tall_page_that_has_long_been_still(agent, site):
    agent.open(site.page('<p>Top</p><div style="height: 30000px; background: red"></div><p>End</p>'))
    # The tab stops being drawn two seconds after a call.
    time.sleep(2.2)
    image = Image.open(io.BytesIO(agent.image("screenshot", fullPage=True, format="png", timeoutMs=10_000)[1]))
    assert image.convert("RGB").getpixel((image.width // 2, image.height - 5)) == RED


def shoot_during_navigation(agent, person, tab, url):
    """The results of the screenshots that are taken until the tab has loaded `url`."""
    first = agent.start("screenshot", tabId=tab, format="png")
    person.api("tabs.update", tab, {"url": url})
    results = [first.result()]
    while (info := person.api("tabs.get", tab))["url"] != url or info["status"] != "complete":
        results.append(agent.result("screenshot", tabId=tab, format="png"))
    return results


def test_a_screenshot_during_a_navigation_is_taken_again(agent, person, site):
    tab = person.open(site.page("<p>Start"))
    for server in [site, site.other] * 6:
        for result in shoot_during_navigation(agent, person, tab, server.page("<p>Next")):
            assert not result.is_error, text_of(result)


def test_a_screenshot_never_shows_the_blocked_site_that_the_person_goes_to(agent, person, site):
    person.set(blockedSites=["localhost"])
    tab = person.open(site.page("<p>Start"))
    for _ in range(12):
        for result in shoot_during_navigation(agent, person, tab, site.other.page(square(0, 0))):
            if result.is_error:
                assert text_of(result).startswith("site_blocked:"), text_of(result)
            else:
                (image,) = [part for part in result.content if part.type == "image"]
                assert not red_box(Image.open(io.BytesIO(base64.b64decode(image.data))).convert("RGB"))
        shoot_during_navigation(agent, person, tab, site.page("<p>Allowed"))


def test_a_section_that_is_opening_is_shown_open(agent, site):
    agent.open(
        site.page("""<body style="margin: 0"><div id=box style="height: 0; background: red; transition: height 0.6s ease-in">
        </div><button onclick="box.style.height = '1500px'">Edit</button>""")
    )
    agent.call("click", name="Edit")
    _, image = shoot(agent, fullPage=True)
    assert red_box(image)[3] / image.height > 0.95
    assert image.height > image.width
