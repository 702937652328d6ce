"""How JavaScript and Python spell the same calls. A routine's text only ever becomes a literal."""

import json
import re
from dataclasses import dataclass
from typing import Any

from pydantic.alias_generators import to_snake

from mcp_client.routines import templates


class Code(str):
    """An expression. Any other `str` is a template."""


def quoted(text: str) -> Code:
    """Both languages read this escaping alike. What cannot be seen is escaped, so that the code can be reviewed."""
    literal = json.dumps(text, ensure_ascii=False)
    return Code("".join(c if c.isprintable() or ord(c) > 0xFFFF else f"\\u{ord(c):04x}" for c in literal))


def escape_regex(text: str) -> str:
    return re.sub(r"[\\^$.*+?()[\]{}|]", r"\\\g<0>", text)


@dataclass(frozen=True)
class Language:
    is_python: bool

    def name(self, camel_case: str) -> str:
        return to_snake(camel_case) if self.is_python else camel_case

    def value(self, value: Any, key: str = "") -> Code:
        if isinstance(value, Code):
            return value
        if isinstance(value, str):
            return quoted(value) if key in templates.CODE_KEYS else self.text(value, is_url=key in templates.URL_KEYS)
        if isinstance(value, list):
            return Code(f"[{', '.join(self.value(item, key) for item in value)}]")
        if isinstance(value, dict):
            entries = (f"{self._key(name)}: {self.value(item, name)}" for name, item in value.items())
            return Code(f"{{{', '.join(entries)}}}")
        return Code(repr(value) if self.is_python else json.dumps(value))

    def text(self, template: str, *, is_url: bool = False) -> Code:
        parts, terms = templates.split(template), list[str]()
        for index, part in enumerate(parts):
            if index % 2 == 0:
                terms += [quoted(part)] * bool(part)
                continue
            name = part.removesuffix(templates.FILE_NAME)
            is_identifier = name.isascii() and name.isidentifier() and not self.is_python
            argument = f"args.{name}" if is_identifier else f"args[{quoted(name)}]"
            if name != part:
                argument = f"os.path.basename({argument})" if self.is_python else rf"{argument}.split(/[\\/]/).pop()"
            if is_url and (index > 1 or parts[0]):
                argument = f'quote({argument}, safe="")' if self.is_python else f"encodeURIComponent({argument})"
            terms.append(argument)
        return Code(" + ".join(terms) or '""')

    def regex(self, source: str, *, ignore_case: bool = False) -> Code:
        function, flag = ("re.compile", ", re.I") if self.is_python else ("new RegExp", ', "i"')
        return Code(f"{function}({quoted(source)}{flag * ignore_case})")

    def call(self, receiver: str, method: str, /, *args: Any, **options: Any) -> Code:
        """With no `receiver` it calls a function. Options that are None are left out."""
        given = [self.value(one) for one in args]
        options = {name: value for name, value in options.items() if value is not None}
        if self.is_python:
            given += [Code(f"{to_snake(name)}={self.value(value)}") for name, value in options.items()]
        elif options:
            given.append(self.value(options))
        method = f"{method}_" if self.is_python and method in ("and", "or") else self.name(method)
        return Code(f"{receiver}{'.' * bool(receiver)}{method}({', '.join(given)})")

    def get(self, receiver: str, name: str) -> Code:
        """A method in Playwright for JavaScript, and a property in Python."""
        return Code(f"{receiver}.{self.name(name)}{'()' * (not self.is_python)}")

    def function(self, parameter: str, body: str) -> Code:
        return Code(f"lambda {parameter}: {body}" if self.is_python else f"({parameter}) => {body}")

    def statement(self, expression: str) -> str:
        return expression + ";" * (not self.is_python)

    def awaited(self, expression: str) -> str:
        return self.statement(f"await {expression}")

    def declare(self, name: str, expression: str) -> str:
        return f"{name} = {expression}" if self.is_python else f"const {name} = {expression};"

    def printed(self, expression: str) -> str:
        return self.statement(f"{'print' if self.is_python else 'console.log'}(await {expression})")

    def throw(self, message: str) -> str:
        return f"raise RuntimeError({quoted(message)})" if self.is_python else f"throw new Error({quoted(message)});"

    def _key(self, name: str) -> str:
        return name if name.isascii() and name.isalpha() and not self.is_python else quoted(name)
