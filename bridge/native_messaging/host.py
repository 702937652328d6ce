"""The native messaging host. It answers one message with the port and the token, if the extension is listed.

`setup` copies this file into the home, beside the pairing.json that it reads. It uses the standard library alone, as a
browser starts it again and again while no bridge runs.
"""

import json
import sys
from pathlib import Path

_LENGTH_BYTES = 4
_REQUEST_BYTES = 1024


def _answer(arguments: list[str]) -> dict[str, object]:
    pairing = json.loads(Path(__file__).with_name("pairing.json").read_bytes())
    # Chrome passes the caller's origin first. Firefox passes the manifest's path, then the caller's id.
    if set(arguments[:2]).isdisjoint(pairing["callers"]):
        return {"version": 1, "error": "This extension is not listed in the setting extension_ids."}
    return {"version": 1, "port": pairing["port"], "token": pairing["token"]}


def main() -> None:
    length = int.from_bytes(sys.stdin.buffer.read(_LENGTH_BYTES), sys.byteorder)
    sys.stdin.buffer.read(min(length, _REQUEST_BYTES))
    body = json.dumps(_answer(sys.argv[1:])).encode()
    sys.stdout.buffer.write(len(body).to_bytes(_LENGTH_BYTES, sys.byteorder) + body)


if __name__ == "__main__":
    main()
