"""What keeps a sample from counting."""


class Unconfirmed(Exception):
    """A call failed, or the page does not bear it out."""


def expect_in(wanted: str, text: str, what: str) -> None:
    if wanted not in text:
        raise Unconfirmed(f"{what} lacks {wanted!r}: {text[:300]!r}")


def expect_equal(seen: object, wanted: object, what: str) -> None:
    if seen != wanted:
        raise Unconfirmed(f"{what} is {seen!r}, not {wanted!r}")
