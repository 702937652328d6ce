"""A rewritten cell must mean what it meant as written. Node is the judge."""

import asyncio
import json
import random

import pytest

from repl.host import Scripts
from repl.rewrite import rewrite

# NAME is declared; each gives it a value that depends on VALUE.
DECLARATIONS = [
    "const NAME = VALUE",
    "let NAME = VALUE, NAME_unset",
    "var NAME = VALUE",
    "const {NAME = VALUE} = {}",
    "const{k: [, NAME], ...NAME_rest} = {k: [0, VALUE]}",
    "let [...NAME] = [VALUE]",
    "const /* const x = 1; */ NAME =\n  await VALUE",
    "let NAME\n;[NAME] = [VALUE]",
    "let NAME\n;(() => { NAME = VALUE })()",
    "const NAME = () => { const NAME = VALUE; return NAME }",
    "function NAME() {\n  var inner = VALUE; return inner\n}",
    "NAME(); function NAME() { return VALUE }",
    "function* NAME() { yield VALUE }",
    "class NAME { static value = VALUE }",
    "class NAME { static value = VALUE }\n[0].length",
    "if (true) var NAME = VALUE; else var NAME = 0",
    "for (var NAME = VALUE, NAME_i = 0; NAME_i < 2; NAME_i++) {}",
    "for (var [NAME] of [[VALUE]]) { let local = 1 }",
    "try { throw 1 } catch { switch (1) { case 1: var NAME = VALUE } }",
    "outer: do { var NAME = VALUE; break outer } while (true)",
    "const NAME = VALUE; { const NAME = 'shadow' }",
]
VALUES = ["1", "'é😀; const x = 1'", "`a\nlet b = ${2}`", "/[;'`]/.source", "{a: 1}", "(1, 2)", "'\u2028'", "null"]
SEPARATORS = ["\n", ";", ";\n", "\r\n", " // let y = 2\n", "; /* 😀\n */ "]
SHOW = "(v) => typeof v === 'function' ? [v.name, 'value' in v ? v.value : v()] : v"


@pytest.fixture(scope="module")
def run():
    with asyncio.Runner() as runner:
        scripts = Scripts(None, None)
        yield lambda code: runner.run(scripts.run(code, "javascript", 10_000))
        runner.run(scripts.close())


def programs(count, values=VALUES):
    """Each declaration comes first in some programs, before up to five others."""
    chance = random.Random(1)
    for number in range(count):
        forms = [DECLARATIONS[number % len(DECLARATIONS)], *chance.choices(DECLARATIONS, k=chance.randint(0, 5))]
        yield [(form, chance.choice(values), chance.choice(SEPARATORS)) for form in forms]


def source_of(program):
    names = [f"ñ{index}" for index in range(len(program))]
    pieces = [
        form.replace("NAME", name).replace("VALUE", value) + end
        for name, (form, value, end) in zip(names, program, strict=True)
    ]
    return "".join(pieces), f"JSON.stringify([{', '.join(names)}].map({SHOW}))"


def test_only_the_real_import_meta_is_renamed():
    rewritten = rewrite("function f() { return import.meta.url }\n`import.meta ${import.meta.dirname}` // import.meta")
    assert "import$meta.url" in rewritten["functions"]
    assert "`import.meta ${import$meta.dirname}` // import.meta" in rewritten["body"]


def test_the_next_cell_sees_what_plain_javascript_would(run):
    for code, report in map(source_of, programs(250)):
        as_written = run(f"await new (async () => {{}}).constructor({json.dumps(f'{code};return {report}')})()")
        assert not as_written.is_error, (code, as_written.text)
        declared = run(code)
        assert not declared.is_error, (code, declared.text)
        assert run(report).text == as_written.text, code


def test_an_error_keeps_its_line(run):
    for program in programs(100, [value for value in VALUES if "\u2028" not in value]):
        code = source_of(program)[0] + "\nthrow new Error('here')"
        assert f"at line {code.count(chr(10)) + 1}: throw" in run(code).text, code


WORDS = "const let var function class import export from as default return await async of in for if else"
SIGNS = "( ) { } [ ] = , ; . ... => * ` ${ ' \" / // /* */ \\ #! : a b 1 'os' é 😀 \ud800 \0 \n"
TOKENS = f"{WORDS} {SIGNS}".split(" ")


def texts(count):
    """Jumbled tokens, and jumbled characters from ASCII up to the whole of Unicode."""
    chance = random.Random(1)
    for _ in range(count // 2):
        yield " ".join(chance.choices(TOKENS, k=chance.randint(0, 12)))
        limit = chance.choice([0x80, 0x100, 0x10000, 0x110000])
        yield "".join(chr(chance.randrange(limit)) for _ in range(chance.randint(0, 30)))


def test_any_text_gets_a_result_or_a_script_error_and_the_kernel_lives(run):
    for code in texts(500):
        assert rewrite(code)["body"].count("\n") == code.count("\n") + 1, ascii(code)
        reply = run(code)
        is_script_error = reply.text.startswith("script_error: ") and "Variables are kept" in reply.text
        assert not reply.is_error or is_script_error, ascii(code)


def test_valid_code_that_the_parser_misreads_runs_with_a_warning(run):
    assert run("let odd\n(() => console.log('ran'))()").text.endswith("may not last. Add semicolons.\nran")


@pytest.mark.parametrize(
    ("code", "printed"),
    [
        ("#!/usr/bin/env node\n1 + 1 // sum", "2"),
        ("if (1) return 'early'\n'late'", "early"),
        ("export const shared = 3; shared", "3"),
        ("let again = 1; let again; again === undefined", "true"),
        ("var twice = 1; var twice; twice", "1"),
        ("{ a: 1, b: 2 }", "{ a: 1, b: 2 }"),
        ("const quiet = 1", "(no output)"),
        ("Promise.resolve(4)", "4"),
        ("import {\n  EOL as eol,\n} from 'node:os'\neol.length > 0", "true"),
    ],
)
def test_what_a_cell_prints(run, code, printed):
    assert run(code).text == printed
