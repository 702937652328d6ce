"""Every message between the bridge, an extension's background and its content scripts, declared once.

`python -m bridge.protocol` writes the same types for JavaScript to extension_src/shared/protocol.d.ts.
Fields are in camel case, as they travel. What the bridge and the background exchange may gain fields, but none may be
renamed or removed: a browser can still be running the extension of an earlier release.
"""
