"""The extension exactly as it is built, in a browser that selenium drives: for what the person sees and presses."""

import os
import shutil

from selenium import webdriver
from selenium.webdriver.common.by import By

from bridge.extension.build import FIREFOX_ID
from bridge.managed.chrome import QUIET_CHROME_FLAGS
from bridge.managed.firefox import FIREFOX_ENVIRONMENT, FIREFOX_PREFERENCES
from tests.support.browser import LOOPBACK_ONLY, program_of
from tests.support.waiting import wait_until

FIREFOX_UUID = "5d1f0c52-6c0e-4b7e-9d0a-3f6f1d2c7a41"


class SeleniumBrowser:
    def __init__(self, family, home, display, builds="build"):
        self.family, self.home = family, home
        self._build = home.path / builds / family
        self._env = os.environ | display.env | FIREFOX_ENVIRONMENT | {"HOME": str(home.path)}
        self.driver = self._chrome() if family == "chrome" else self._firefox()
        self._window = self.driver.current_window_handle

    def _chrome(self):
        options = webdriver.ChromeOptions()
        options.binary_location = program_of("chrome")
        flags = [f"--load-extension={self._build}", LOOPBACK_ONLY, "--disable-gpu", *QUIET_CHROME_FLAGS]
        for flag in flags + ["--no-sandbox"] * (os.geteuid() == 0):
            options.add_argument(flag)
        options.add_experimental_option("enableExtensionTargets", True)
        return webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"), env=self._env))

    def _firefox(self):
        options = webdriver.FirefoxOptions()
        options.binary_location = program_of("firefox")
        uuids = {"extensions.webextensions.uuids": f'{{"{FIREFOX_ID}": "{FIREFOX_UUID}"}}'}
        for name, value in {**FIREFOX_PREFERENCES, **uuids, "network.dns.disabled": True}.items():
            options.set_preference(name, value)
        # Without it geckodriver keeps out of extensions' pages.
        service = webdriver.FirefoxService(
            shutil.which("geckodriver"), env=self._env, service_args=["--allow-system-access"]
        )
        driver = webdriver.Firefox(options, service)
        driver.install_addon(str(self._build.with_suffix(".xpi")), temporary=True)
        return driver

    def _origin(self):
        if self.family == "firefox":
            return f"moz-extension://{FIREFOX_UUID}"
        targets = self.driver.execute_cdp_cmd("Target.getTargets", {})["targetInfos"]
        workers = [one["url"] for one in targets if one["type"] == "service_worker"]
        return next((url.removesuffix("/background.js") for url in workers if url.endswith("/background.js")), None)

    def open_popup(self):
        self.driver.switch_to.window(self._window)
        self.driver.get(f"{wait_until(self._origin)}/popup/popup.html")
        wait_until(lambda: self.text("#status"))

    def _windows(self):
        if self.family == "firefox":
            return self.driver.window_handles
        # With extension targets, chromedriver's own list also holds workers.
        targets = self.driver.execute_cdp_cmd("Target.getTargets", {})["targetInfos"]
        return [one["targetId"] for one in targets if one["type"] == "page"]

    def switch_to(self, title):
        def found():
            for handle in self._windows():
                self.driver.switch_to.window(handle)
                if self.driver.title == title:
                    return True
            return False

        wait_until(found)

    def find(self, selector):
        return wait_until(lambda: self.driver.find_elements(By.CSS_SELECTOR, selector))[0]

    def text(self, selector):
        return self.driver.execute_script("return document.querySelector(arguments[0])?.innerText", selector)

    def api(self, call, *args):
        """Runs a call of the extension API, such as `storage.local.get()`, in the popup."""
        script = f"const api = window.browser ?? chrome; api.{call}.then(arguments[arguments.length - 1])"
        return self.driver.execute_async_script(script, *args)

    def stored(self):
        return self.api("storage.local.get('settings')").get("settings", {})

    def close(self):
        self.driver.quit()
