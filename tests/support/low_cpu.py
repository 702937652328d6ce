"""Settings that spare the CPU which a browser spends on its own window and on starting processes.

Opening and closing a tab is most of a typical test's cost. Nothing here touches how a tab that is not selected is
throttled, painted or given input.
"""

from bridge.managed.chrome import QUIET_CHROME_FLAGS

_DISABLE = "--disable-features="
_UNUSED_FEATURES = "SpareRendererForSitePerProcess,WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI,InitialWebUI,WebUIReloadButton,Translate"

LOW_CPU_FLAGS = [
    # The browser's own animations, not those of pages.
    "--animation-duration-scale=0",
    # Chrome reads only the last such flag, so it repeats the product's list.
    ",".join([*(flag for flag in QUIET_CHROME_FLAGS if flag.startswith(_DISABLE)), _UNUSED_FEATURES]),
]

LOW_CPU_PREFERENCES = {
    # The next test's page gets the process of the last one's.
    "dom.ipc.processReuse.unusedGraceMs": 10_000,
    "dom.ipc.processPrelaunch.enabled": False,
    "browser.ml.enable": False,
    "browser.pagethumbnails.capturing_disabled": True,
    "browser.sessionstore.max_tabs_undo": 0,
    "browser.tabs.groups.smart.enabled": False,
    "browser.translations.enable": False,
    "places.history.enabled": False,
    # Under Xvfb it is drawn by the CPU. Chromium has none there either.
    "webgl.disabled": True,
    # Loads LOW_CPU_USER_CHROME.
    "toolkit.legacyUserProfileCustomizations.stylesheets": True,
}

LOW_CPU_USER_CHROME = "#navigator-toolbox { display: none !important }"
