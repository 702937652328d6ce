import json
import re
import subprocess

import pytest

from bridge.extension.linker import LinkError, link


def linked(**modules):
    return link("main.js", {f"{name.replace('__', '/')}.js": text.encode() for name, text in modules.items()})


def logged(script):
    """What the script passes to `log`, and then the globals that it has left behind."""
    program = f"""const seen = [], context = {{ log: (value) => seen.push(value) }};
    require("vm").runInNewContext({json.dumps(script)}, context);
    console.log(JSON.stringify([...seen, Object.keys(context)]))"""
    *seen, names = json.loads(subprocess.run(["node", "-e", program], capture_output=True, check=True).stdout)
    assert names == ["log"]
    return seen


def test_modules_run_once_in_import_order_each_in_its_own_scope():
    script = linked(
        main="""import { next, Box as Crate } from "./lib/index.js";
        import "./effect.js";
        function own() { return "main" }
        log([next(), next(), new Crate().size, own(), typeof Map, later()]);
        import { later } from "./lib/counter.js";""",
        lib__index="""export { count as next, Box, Map } from "./counter.js";
        log(`index sees the global ${typeof Map}`)""",
        lib__counter="""let total = 0;
        export const Map = 1, SIZE = 3;
        function own() { return "counter" }
        export function count() { return ++total }
        export class Box { size = SIZE }
        export const later = () => own();
        export async function waits() { await 0; var local; }
        log("counter") // The file ends in a comment.""",
        effect='import { count } from "./lib/counter.js"; log(count())',
        unused='log("unused")',
    )
    assert logged(script) == ["counter", "index sees the global function", 1, [2, 3, 3, "main", "function", "counter"]]


def test_a_renamed_variable_keeps_its_property_names_and_its_scopes():
    script = linked(
        main="""import { size as wide, rest } from "./a.js";
        const size = "main", box = { size, wide };
        const inner = ({ size = "default" }) => ({ size, outer: wide });
        log([box, box.size, `${size}`, inner({}), inner({ size: 1 }), rest])
        ;[1].forEach(log)""",
        a='export const { size, deep: [box = 2], ...rest } = { size: "a", deep: [], more: 3 }\nlog({ box })',
    )
    inner = [{"size": "default", "outer": "a"}, {"size": 1, "outer": "a"}]
    assert logged(script) == [{"box": 2}, [{"size": "main", "wide": "a"}, "main", "main", *inner, {"more": 3}], 1]


def test_comments_go_while_text_that_looks_like_one_and_line_numbers_stay():
    script = linked(
        main="""/** secret
        secret */
        import {
          a, // secret
        } from "./a.js";
        log([a, "// é", `/* ${typeof/* secret */a} */`, /[//]/.source]); // secret""",
        a="export /* secret */ const a = 1;",
    )
    assert "secret" not in script
    assert logged(script) == [[1, "// é", "/* number */", "[//]"]]
    assert script.split("// main.js\n")[1].splitlines()[5].strip().startswith("log(")


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ('import { b } from "./a.js";', "a.js does not export b"),
        ('export { b } from "./a.js";', "a.js does not export b"),
        ('import { a } from "./gone.js";', "there is no module gone.js"),
        ('import "./main.js";', "the imports form a cycle: main.js -> main.js"),
        ('import { a } from "a";', "a is not a relative path"),
        ('import a from "./a.js";', "this form is not supported"),
        ('import b, { a } from "./a.js";', "this form is not supported"),
        ('import * as a from "./a.js";', "this form is not supported"),
        ('export * from "./a.js";', "this form is not supported"),
        ("let a; export { a };", "this form is not supported"),
        ("export default 1;", "this form is not supported"),
        ("export default function a() {}", "a default export is not supported"),
        ("export let a = 1;", "a variable cannot be exported"),
        ('import { a, a as b } from "./a.js";', "a is imported or declared twice"),
        ('import { a } from "./a.js"; const a = 1;', "a is imported or declared twice"),
        ('() => import("./a.js");', "import() and import.meta are not supported"),
        ("import.meta.url;", "import() and import.meta are not supported"),
        ("if (1) await 0;", "await and var are supported only inside a function"),
        ("for await (const a of []);", "await and var are supported only inside a function"),
        ("{ var a; }", "await and var are supported only inside a function"),
        ("const = ;", "this is not valid JavaScript"),
    ],
)
def test_an_error_names_the_file_the_line_and_the_cause(source, message):
    with pytest.raises(LinkError, match=re.escape(f"main.js:2: {message}")):
        linked(main=f"// One line.\n{source}", a="export const a = 1; const b = 2;")


def test_a_cycle_is_spelt_out():
    with pytest.raises(LinkError, match=re.escape("b.js:1: the imports form a cycle: a.js -> b.js -> a.js")):
        linked(main='import "./a.js";', a='import "./b.js";', b='import "./a.js";')
