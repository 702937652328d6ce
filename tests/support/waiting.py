import time


def wait_until(condition, seconds=20):
    """The condition's first true value."""
    give_up = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < give_up, f"the condition was still {value!r} after {seconds} s"
        time.sleep(0.02)
    return value
