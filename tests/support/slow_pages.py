"""Pages that are each slow or unstable for one planted cause."""

import io
import os
import time

from PIL import Image, ImageFont

from tests.support.site import Response

DELAY_MS = 1200
BUSY = "for (const end = performance.now() + %d; performance.now() < end; ) Math.sqrt(end);"
ARTICLE = "<main id=article>" + "<p>Loose tea, weighed by hand and sent on the same day.</p>" * 12 + "</main>"


def late(response):
    return lambda _: time.sleep(DELAY_MS / 1000) or response


def picture(width, height):
    """Of noise, as a plain one cannot be the largest contentful paint."""
    file = io.BytesIO()
    Image.frombytes("L", (width, height), os.urandom(width * height)).save(file, "PNG")
    return Response(file.getvalue(), type="image/png", headers={"Cache-Control": "no-store"})


def slow_image(site):
    site.route("/hero.png", late(picture(600, 400)))
    return site.page('<h1>Tea</h1><img id=hero src="/hero.png?access_token=SECRET" width=600 height=400>')


def image_added_by_script(site):
    site.route("/hero.png", picture(600, 400))
    add = "document.body.append(Object.assign(new Image(600, 400), {id: 'hero', src: '/hero.png'}))"
    return site.page(f"<h1>Tea</h1><script>setTimeout(() => {add}, {DELAY_MS})</script>")


def slow_server(site):
    return site.route("/slow", late(Response("<!doctype html><h1 id=title>Tea</h1>")))


def blocking_style_sheet(site):
    site.route("/theme.css", late(Response("h1 { color: green }", type="text/css")))
    return site.page("<link rel=stylesheet href=/theme.css><h1 id=title>Tea</h1>")


def unsized_image(site):
    site.route("/logo.png", late(picture(40, 300)))
    return site.page(f"<img id=logo src=/logo.png style='display: block'>{ARTICLE}")


def inserted_banner(site):
    return site.page(f"""{ARTICLE}<script>
function showBanner() {{
  document.body.insertAdjacentHTML("afterbegin", "<div id=banner style='height: 300px'>Sale</div>");
}}
setTimeout(showBanner, {DELAY_MS})</script>""")


def long_task(site):
    script = f"function sortOrders() {{\n{BUSY % 400}\n}}\nsetTimeout(function start() {{ sortOrders() }}, 300)"
    site.page(script, "/app.js", type="text/javascript")
    return site.page("<h1>Tea</h1><script async src=/app.js></script>")


def slow_click(site):
    return site.page(f"""<button id=pay>Pay</button><script>
function addUpBasket() {{ {BUSY % 400} }}
pay.onclick = () => {{ addUpBasket(); pay.textContent = "Paid" }}</script>""")


def late_style(site):
    return site.page(f"""<header id=top>Tea</header>{ARTICLE}<script>
function growHeader() {{ document.querySelector("#top").style.height = "300px" }}
setTimeout(growHeader, {DELAY_MS})</script>""")


def removed_banner(site):
    return site.page(f"""<div id=banner style='height: 300px'>Sale</div>{ARTICLE}<script>
function hideBanner() {{ banner.remove() }}
setTimeout(hideBanner, {DELAY_MS})</script>""")


def web_font(site):
    site.route("/font.ttf", late(Response(ImageFont.load_default(10).font_bytes, type="font/ttf")))
    face = "@font-face { font-family: Late; src: url(/font.ttf); font-display: swap; size-adjust: 300% }"
    return site.page(f"<style>{face} body {{ font-family: Late, serif }}</style>{ARTICLE}")
