"""Eight clients at once, with the bridge killed midway."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.agent import text_of
from tests.support.waiting import wait_until

CLIENTS, ACTIONS = 8, 50
PAGE = "<script>pressed = []</script>" + "".join(
    f'<button id=b{number} onclick="pressed.push({number})">{number}</button>' for number in range(ACTIONS)
)


@pytest.mark.timeout(400)
def test_clients_keep_to_their_own_tabs_and_repeat_nothing(environment, new_agent, site):
    confirmed = [[] for _ in range(CLIENTS)]
    url = site.page(PAGE)

    def work(index, client):
        for number in range(ACTIONS):
            result = client.result("click", selector=f"#b{number}")
            if result.is_error:
                assert text_of(result).startswith("disconnected:"), text_of(result)
            else:
                assert text_of(result).startswith(f"tab {client.tab} ")
                confirmed[index].append(number)

    with ThreadPoolExecutor(CLIENTS) as pool:
        clients = list(pool.map(lambda _: new_agent(), range(CLIENTS)))
        list(pool.map(lambda client: client.open(url, timeoutMs=90_000), clients))
        jobs = [pool.submit(work, index, client) for index, client in enumerate(clients)]
        wait_until(lambda: sum(map(len, confirmed)) >= CLIENTS * ACTIONS / 3 or any(job.done() for job in jobs), 200)
        environment.home.kill_bridge()
        assert sum(map(len, confirmed)) < CLIENTS * ACTIONS
        for job in jobs:
            job.result()

    for client, numbers in zip(clients, confirmed, strict=True):
        pressed = client.evaluate("pressed")
        assert max(Counter(pressed).values()) == 1
        assert set(numbers) <= set(pressed)
        assert len(numbers) >= ACTIONS - 1
        assert [tab["tabId"] for tab in client.json("tabs") if tab["owner"] == "you"] == [client.tab]
