"""Which of a recording's texts are passwords. It holds them in the clear, and does not give a field's type."""

import re
from collections.abc import Sequence

from mcp_client.routines.importing.recording import RecorderStep

# As in extension_src/content/dom/secrets.js, which also has the field itself to go by.
_SECRET_WORDS = re.compile(
    "pass ?(word|wd|code|phrase)|passwort|kennwort|wachtwoord|lösenord|hasło|mot de passe|contraseña|пароль|"
    "パスワード|密码|密碼|비밀번호|[•●*]{4}|"
    "(security|verification|authentication|authenticator|confirmation|recovery|backup|sms|login|digit) ?code|"
    "one ?time ?(code|pin|token)|two ?factor|card ?(verification|code)|(api|access) ?key|"
    "(?<![a-z])(pass|pwd?|psw|pin|senha|secret|token|cv[cvn]|csc|ccv|t?otp|[2m]fa)(?![a-z])"
)
_OPEN_WORDS = re.compile("user|login|e ?mail|account|phone|name|identifier|search")
_SIGNING_IN = re.compile(r"(log|sign) ?[io]n(?![a-z])|unlock")


def _as_words(text: str) -> str:
    return re.sub("[-_]", " ", re.sub("([a-z])([A-Z])", r"\1 \2", text)).lower()


def _words_of(step: RecorderStep) -> str:
    """A field's text selector is its value."""
    return _as_words("\n".join(part for chain in step.chains("", "pierce", "aria", "xpath") for part in chain))


def is_password_name(name: str) -> bool:
    return bool(_SECRET_WORDS.search(_as_words(name)))


def is_named_as_secret(step: RecorderStep) -> bool:
    return bool(_SECRET_WORDS.search(_words_of(step)))


def password_fields(steps: Sequence[RecorderStep]) -> list[RecorderStep]:
    """The changes of fields that are named as secret, or are the last of a login form that has none so named."""
    changes = [step for step in steps if step.type == "change"]
    found = [step for step in changes if is_named_as_secret(step)]
    form: list[RecorderStep] = []
    url = ""
    for step in steps:
        form += [step] * (step.type == "change")
        sender = _words_of(step) if step.type == "click" else _as_words(url) * (step.key == "Enter")
        is_a_field = any(map(step.shares_element, changes))
        if form and not is_a_field and _SIGNING_IN.search(sender):
            label = form[-1].role_and_name()[1] or "".join(form[-1].css()[-1:]).rpartition(" ")[2]
            if not (any(map(is_named_as_secret, form)) or _OPEN_WORDS.search(_as_words(label))):
                found.append(form[-1])
            form = []
        if step.url or step.landing():
            url, form = step.landing() or step.url, []
    return found
