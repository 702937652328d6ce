"""Compares what two elements are called, without the counts, times and generated ids that change by themselves."""

import re
import unicodedata
from functools import lru_cache

_UNIT = r"(?:ms|[smhdwy]|(?:sec|second|min|minute|hr|hour|day|week|month|year)s?)"
_AMOUNT = rf"(?:(?:about|over|almost|less than) )?(?:\d+(?:\.\d+)? ?|(?:an?|a few) ){_UNIT}\b"
_TIME = re.compile(
    rf"\b(?:\d\d?:\d\d(?::\d\d)?(?: ?[ap]m)?|(?:in )?(?:{_AMOUNT} ?)+(?:ago)?|just now|moments ago)\b", re.IGNORECASE
)
# A number that counts or measures. One that follows a singular noun or a `#`, as in "Order 1041", names something.
_COUNT = re.compile(
    r"""[$€£¥]\ ?\d[\d.,]* | \d[\d.,]*\ ?[%$€£¥]
      | \b\d+\ of\ \d+\b
      | [(\[]\d[\d.,]*[kK+]?[)\]]
      | (?:^|(?<=[,:(])|(?<=[,:]\ ))\d[\d.,]*[kK+]?(?=\ [a-z]|\ [A-Z][a-z]+\b)
      | (?<=\ )\d{1,3}(?=\ (?:[a-z]+s|new|unread|item)\b)
      | (?:(?<=[a-z]{2}[^\Wsu]s\ )|(?<=ues\ )|(?<=:\ )
          |(?<=[Ii]nbox\ )|(?<=[Cc]art\ )|(?<=[Bb]asket\ ))\d{1,3}[kK+]?$""",
    re.VERBOSE,
)
# Also with a single digit, as in "row-3": the next version of the page may number its parts otherwise.
_GENERATED = re.compile(r"\d|[:«_]r_?[a-z]+[:»_]|^(?:css|sc)-")
_SPELLINGS = [
    (re.compile(r"\b(?:log|sign) ?[io]n\b"), "login"),
    (re.compile(r"\b(?:log|sign) ?(?:out|off)\b"), "logout"),
    (re.compile(r"\bsign ?up\b"), "register"),
    (re.compile(r"\be mail\b"), "email"),
    (re.compile(r"\b(?:the|an?|your|my)\b(?= \w)"), ""),
]
# Each line is one thing that a control can do, in the words that applications use for it.
_ACTIONS = {
    word: line.split()[0]
    for line in """save submit apply update confirm place ok done
    create add new
    delete remove discard erase trash destroy purge
    cancel dismiss abort
    close
    reopen restore undo revert
    reset clear
    edit modify rename
    send post
    publish
    share
    pay buy purchase checkout
    approve accept allow
    reject decline deny
    block
    enable activate
    disable deactivate suspend
    start resume
    stop pause
    next continue proceed
    previous back
    search find
    import upload
    export download
    archive
    merge
    transfer
    refund
    preview
    copy duplicate
    login
    logout
    register""".splitlines()
    for word in line.split()
}
DRASTIC = frozenset({"delete", "pay", "refund", "transfer", "reset", "cancel", "logout"})
# With one of these, a longer name is another command: "Save as draft", "Save and close", "Don't save".
_QUALIFIERS = frozenset(
    {"all", "and", "another", "anyway", "as", "dont", "draft", "force", "later", "never", "no", "not", "permanently"}
    | {"off", "only", "without"}
)


@lru_cache(maxsize=8192)
def words(text: str) -> tuple[str, ...]:
    """The words that stay while time passes. A text that is nothing but a number or a sign keeps it."""
    text = " ".join(unicodedata.normalize("NFKC", text).split())
    steady = _COUNT.sub(" ", _TIME.sub(" ", text))
    plain = " ".join(re.findall(r"\w+", re.sub(r"['’]|\.(?!\d)", "", steady.casefold()).replace("&", " and ")))
    for spelling, usual in _SPELLINGS:
        plain = spelling.sub(usual, plain)
    return tuple(plain.split() or text.casefold().split())


def is_changing(text: str) -> bool:
    """Whether it is nothing but a time or an amount."""
    return not re.search(r"\w", _COUNT.sub("", _TIME.sub("", text)))


def is_generated(identifier: str) -> bool:
    return bool(_GENERATED.search(identifier))


def overlap(one: frozenset[str], other: frozenset[str]) -> float:
    """Dice's coefficient: 0 with nothing in common, 1 if they are equal."""
    return 2 * len(one & other) / (len(one) + len(other)) if one and other else 0.0


@lru_cache(maxsize=8192)
def stems(text: str) -> frozenset[str]:
    """Its words, without plurals, and with one word for each action."""
    return frozenset(_ACTIONS.get(word) or (word.removesuffix("s") if len(word) > 3 else word) for word in words(text))


def actions(text: str) -> frozenset[str]:
    return frozenset(_ACTIONS[word] for word in words(text) if word in _ACTIONS)


def qualifiers(text: str) -> frozenset[str]:
    return _QUALIFIERS.intersection(words(text))


def numbers(text: str) -> frozenset[str]:
    return frozenset(word for word in words(text) if any(character.isdigit() for character in word))


def are_opposites(one: str, other: str) -> bool:
    """As "Follow" is to "Unfollow" and to "Following"."""
    before, after = set(words(one)), set(words(other))
    for plain, changed in ((before - after, after - before), (after - before, before - after)):
        for word in plain:
            forms = {f"{prefix}{word}" for prefix in ("un", "dis", "de", "in", "re")}
            forms |= {stem + end for stem in (word, word.removesuffix("e"), word + word[-1]) for end in ("ing", "ed")}
            if forms & changed:
                return True
    return False


def holds(text: str, value: str) -> bool:
    """As a whole: "A-1" is not in "A-10" or "A-1-b"."""
    return bool(value) and bool(_whole(value).search(" ".join(text.split())))


def holds_alike(recorded: str, shown: str, value: str) -> bool:
    """Whether `shown` holds the value, with no word beside it that `recorded` lacks."""
    before, after = (stems(_whole(value).sub(" value ", " ".join(text.split()))) for text in (recorded, shown))
    return holds(shown, value) and after <= before


def _whole(value: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w)(?<!\w[-.@/]){re.escape(' '.join(value.split()))}(?![-.@/]?\w)")
