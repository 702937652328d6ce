"""Pages keep moving in a tab that is not selected. Left alone, each of these would take the browser minutes."""

import pytest

from tests.support.waiting import wait_until

STEPS = {
    "timeout": "setTimeout(step, 5)",
    "frame": "requestAnimationFrame(step)",
    "idle": "requestIdleCallback((deadline) => deadline.timeRemaining() >= 0 && step())",
    "interval": "const id = setInterval(() => { clearInterval(id); step(); }, 5)",
    "resize": """const watcher = new ResizeObserver(() => { watcher.disconnect(); step(); }); watcher.observe(box)""",
    "intersection": """const watcher = new IntersectionObserver(([entry]) => {
        if (entry.isIntersecting) { watcher.disconnect(); step(); } }); watcher.observe(box)""",
    "animation": "box.animate({opacity: 0}, steps % 2 ? 10 : 0).onfinish = step",
    "transition": """box.ontransitionend = step; box.offsetWidth; box.style.opacity = steps % 2 ? 0.5 : 1""",
}


@pytest.mark.parametrize("kind", STEPS)
def test_forty_steps_each_run_once(agent, site, kind):
    agent.open(
        site.page(f"""<button id=box style="transition: opacity 10ms" onclick="step()">Go</button>
        <script>steps = 0; function step() {{ if (++steps < 40) {{ {STEPS[kind]} }} }}</script>""")
    )
    agent.call("click", selector="#box")
    wait_until(lambda: agent.evaluate("steps") >= 40)
    assert agent.evaluate("new Promise((done) => setTimeout(() => done(steps), 100))") == 40


@pytest.mark.only("chrome")
@pytest.mark.parametrize("kind", ["timeout", "frame"])
def test_chrome_without_its_debugger(agent, person, site, kind):
    person.set(trustedInput=False)
    test_forty_steps_each_run_once(agent, site, kind)


def test_animations_end_in_a_shadow_root_that_was_pressed(agent, site):
    agent.open(
        site.page("""<p><template shadowrootmode=open><button onclick="fade(this)">Go</button></template></p><script>
        steps = 0; async function fade(box) { for (; steps < 40; steps++) await box.animate({opacity: 0}, 10).finished }
        </script>""")
    )
    agent.call("click", name="Go")
    wait_until(lambda: agent.evaluate("steps") == 40)


def test_timers_keep_their_order_arguments_and_cancellation(agent, site):
    agent.open(
        site.page("""<script>log = []; const note = (word) => log.push(word);
        setTimeout(note, 1000, "late"); setTimeout(() => { note("first"); queueMicrotask(() => note("micro")); });
        setTimeout(note, 0, "second"); clearTimeout(setTimeout(note, 10, "cancelled"));
        cancelAnimationFrame(requestAnimationFrame(note)); cancelIdleCallback(requestIdleCallback(note));</script>""")
    )
    wait_until(lambda: "late" in agent.evaluate("log"))
    assert agent.evaluate("log") == ["first", "micro", "second", "late"]


@pytest.mark.long
@pytest.mark.only("firefox")
def test_a_page_is_left_to_rest_after_its_last_call(agent, site):
    tick = "if (Date.now() - last > 900 && Date.now() - began > 20000) fetch('/throttled'); last = Date.now()"
    script = f"last = began = Date.now(); setInterval(() => {{ {tick} }}, 50)"
    agent.open(site.page(f'<button onclick="{script}">Start</button>'))
    agent.call("click", name="Start")
    wait_until(lambda: len(site.seen("/throttled")) > 2, 60)


@pytest.mark.parametrize("types", ["webkitAnimationEnd", "webkitAnimationEnd animationend"])
def test_a_listener_under_the_prefixed_name_hears_each_animations_end_once(agent, site, types):
    agent.open(
        site.page(f"""<style>@keyframes a {{ to {{ opacity: 0 }} }} @keyframes b {{ to {{ opacity: 0 }} }}</style>
        <button id=box onclick="step()">Start</button><script>let ends = [];
        step = () => (ends.length > 5 ? box.after("Over") : (box.style.animation = `${{"ab"[ends.length % 2]}} .1s`));
        for (const type of "{types}".split(" "))
          box.addEventListener(type, (event) => ends.push(event.animationName) && step())</script>""")
    )
    agent.call("click", name="Start", until={"text": "Over"})
    assert agent.evaluate("ends.join('')") == "ababab"
