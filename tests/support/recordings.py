"""Steps as the Recorder of Chrome DevTools writes them."""


def at(name, id, text=None):
    """`name` is the accessible one, if the element has one."""
    chains = [[f"aria/{name}"]] * bool(name) + [[f"#{id}"], [f'xpath///*[@id="{id}"]'], [f"pierce/#{id}"]]
    return {"target": "main", "selectors": chains + [[f"text/{text}"]] * bool(text)}


def lands(url):
    return {"assertedEvents": [{"type": "navigation", "url": url, "title": ""}]}


def navigate(url):
    return {"type": "navigate", "url": url, **lands(url)}


def click(element, **more):
    return {"type": "click", **element, "offsetX": 12, "offsetY": 7.5, **more}


def change(element, value):
    return {"type": "change", **element, "value": value}


def down(key, **more):
    return {"type": "keyDown", "target": "main", "key": key, **more}


def up(key):
    return {"type": "keyUp", "target": "main", "key": key}


def recording(*steps):
    viewport = {"type": "setViewport", "width": 905, "height": 700, "deviceScaleFactor": 1, "isMobile": False}
    return {"title": "A task", "steps": [viewport, *steps]}
