"""`expect` for plain values."""

import asyncio

import pytest

from repl.api.expect import expect
from repl.host import Scripts

HOLDS = [
    "expect({a: [1], b: undefined}).toEqual({a: [expect.any(Number)]})",
    "expect({a: {b: 1, c: 2}}).toMatchObject({a: {b: 1}})",
    "expect(new Map([[1, 2]])).not.toEqual(new Map([[1, 3]]))",
    "expect({a: 1, b: 2}).not.toEqual({a: 1})",
    "expect('abc').toMatch(/b/g)",
    "expect([1]).not.toContain(2)",
    "expect({a: [{b: 1}]}).toHaveProperty('a[0].b', 1)",
    "expect(() => JSON.parse('{')).toThrow(SyntaxError)",
    "await expect(Promise.reject(new Error('no'))).rejects.toThrow('no')",
    "n = 0, await expect.poll(() => ++n).toBe(3)",
]
FAILS = [
    "expect(1).toBe('1')",
    "expect([1]).toEqual([1, 2])",
    "expect(1).not.toBeTruthy()",
    "expect(Promise.resolve(false)).toBeTruthy()",
    "expect(1).not.toBeVisible()",
    "await expect(Promise.resolve()).rejects.toThrow()",
    "await expect(() => expect(1).toBe(2)).toPass({timeout: 1})",
]


def test_javascript_matchers_and_an_expect_of_the_scripts_own():
    async def main():
        scripts = Scripts(None, None)
        try:
            for code in HOLDS + FAILS:
                reply = await scripts.run(code, "javascript", 20_000)
                assert reply.is_error == (code in FAILS), (code, reply.text)
            assert (await scripts.run("const expect = (n) => n + 1; expect(1)", "javascript", 20_000)).text == "2"
        finally:
            await scripts.close()

    asyncio.run(main())


def test_python_matchers():
    expect([1]).not_to_contain(2)
    expect("abc").not_.to_have_length(2)
    with pytest.raises(AssertionError, match=r"totals: expect\(1\).to_be_greater_than\(2\) failed"):
        expect(1, "totals").to_be_greater_than(2)
