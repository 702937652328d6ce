import pytest
from PIL import ImageChops

from tests.support.site import Response
from tests.support.video import PLAY, backgrounds, is_near, pictures_of

STEPS = """<body bgcolor=red><style>button {position: absolute; top: 100px; width: 200px; height: 100px}</style>
<button style="left: 0" onclick="document.bgColor = 'lime'">Lime</button>
<button style="left: 300px" onclick="document.bgColor = 'blue'">Blue</button><a href=/next>Next</a>"""
CURSOR = (26, 115, 232)


@pytest.mark.selects
def test_a_video_shows_each_step_and_the_cursor_and_plays(agent, site, person, tmp_path):
    person.set(cursor=False)
    site.page("<body bgcolor=yellow>Thanks", "/next")
    agent.open(site.page(STEPS))
    path = tmp_path / "film.webm"
    agent.call("screenshot", video="start")
    assert agent.fails("screenshot", video="start").startswith("busy:")
    for name in ("Lime", "Blue", "Next"):
        agent.call("click", name=name)
    assert agent.fails("screenshot", video="stop", path=str(tmp_path / "film.mp4")).startswith("invalid_argument:")
    assert agent.call("screenshot", video="stop", path=str(path)).startswith(f'saved "{path}"')
    assert "not being filmed" in agent.fails("screenshot", video="stop")

    assert backgrounds(path) == ["red", "lime", "blue", "yellow"]
    pictures = pictures_of(path)
    scale = min(1, 1280 / agent.evaluate("innerWidth"))
    for x in (100, 400):
        assert any(is_near(picture.getpixel(((x + 6) * scale, 159 * scale)), CURSOR) for picture in pictures)

    site.route("/film.webm", Response(path.read_bytes(), type="video/webm"))
    agent.open(site.page("<video muted></video>"))
    # Firefox plays nothing in a tab that has never been selected.
    agent.call("focus")
    seconds, *last = agent.evaluate(PLAY)
    assert seconds >= 1.2
    assert is_near(last[:3], (255, 255, 0))


@pytest.mark.long
def test_secret_fields_are_filmed_as_dots_in_every_frame(agent, site, tmp_path):
    style = (
        "<body style='margin: 0'><style>input {font: 60px monospace; width: 500px; caret-color: transparent}</style>"
    )

    def last_picture(secret, plain):
        frame = site.other.page(f"{style}<input autocomplete=one-time-code value={secret}>")
        agent.open(
            site.page(f"{style}<input name=password value={secret}><iframe src={frame}></iframe><input value={plain}>")
        )
        agent.call("screenshot", video="start", path=str(tmp_path / "film.webm"))
        agent.call("screenshot", video="stop")
        return pictures_of(tmp_path / "film.webm")[-1]

    def differ(one, other):
        return ImageChops.difference(one, other).convert("L").getextrema()[1] > 100

    first = last_picture("WWWWWW", "plain")
    assert not differ(first, last_picture("iiiiii", "plain"))
    assert differ(first, last_picture("WWWWWW", "other"))
    assert agent.evaluate("getComputedStyle(document.querySelector('input')).webkitTextSecurity") == "none"


@pytest.mark.long
def test_a_closed_site_is_not_filmed_and_a_video_outlasts_its_tab(agent, site, person, tmp_path):
    frame = site.other.page("<body bgcolor=blue>")
    agent.open(
        site.page(
            f"<body bgcolor=red><iframe hidden src={frame} style='position: fixed; inset: 0; width: 100%; height: 100%'></iframe>"
        )
    )
    agent.call("screenshot", video="start")
    person.set_access("allowed", {"localhost": "blocked"})
    agent.evaluate("document.querySelector('iframe').hidden = false")
    agent.call("navigate", url=site.page("<body bgcolor=lime>"))
    agent.call("close")
    result = agent.call("screenshot", video="stop", path=str(tmp_path / "film.webm"))
    assert "a part was not filmed" in result and "the tab was closed" in result
    assert backgrounds(tmp_path / "film.webm") == ["red", "lime"]
