"""Headless Chromium and Firefox, in which no host name resolves, and a page in either."""

import contextlib
import json
import os
import shutil
import socket
import subprocess
import time

from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import WebDriverWait

from .processes import free_port


class Chromium(webdriver.Chrome):
    def __init__(self):
        options = webdriver.ChromeOptions()
        for argument in ("--headless=new", "--no-sandbox", "--disable-dev-shm-usage",
                         "--disable-gpu", "--no-proxy-server", "--window-size=1300,900",
                         "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"):
            options.add_argument(argument)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        options.ignore_local_proxy_environment_variables()
        super().__init__(service=Service(shutil.which("chromedriver")), options=options)

    def set_viewport(self, width, height):
        self.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
            "width": width, "height": height, "deviceScaleFactor": 1, "mobile": False})

    def complaints(self):
        """What the console got since the last call, but for answers that a test asked for."""
        return [entry for entry in self.get_log("browser") if entry["source"] != "network"]


class Marionette:
    """Carries Selenium's commands over Firefox's own protocol, since Debian has no geckodriver."""

    COMMANDS = {
        "newSession": "NewSession", "quit": "DeleteSession", "get": "Navigate", "goBack": "Back",
        "goForward": "Forward", "getTitle": "GetTitle", "getCurrentUrl": "GetCurrentURL",
        "findElements": "FindElements", "findChildElement": "FindElement",
        "findChildElements": "FindElements", "w3cExecuteScript": "ExecuteScript",
        "actions": "PerformActions", "clickElement": "ElementClick", "screenshot": "TakeScreenshot",
        "sendKeysToElement": "ElementSendKeys", "getElementText": "GetElementText",
        "getElementTagName": "GetElementTagName", "getElementProperty": "GetElementProperty",
        "getElementAttribute": "GetElementAttribute", "isElementSelected": "IsElementSelected",
        "getElementValueOfCssProperty": "GetElementCSSValue",
        "isElementEnabled": "IsElementEnabled",
    }

    def __init__(self, port, process):
        while True:
            assert process.poll() is None, "Firefox did not start"
            with contextlib.suppress(ConnectionRefusedError):
                self.stream = socket.create_connection(("127.0.0.1", port), 120).makefile("rwb")
                break
            time.sleep(0.05)
        self._receive()

    def _receive(self):
        length = b""
        while (byte := self.stream.read(1)) not in b":":
            length += byte
        return json.loads(self.stream.read(int(length)))

    def call(self, command, **parameters):
        message = json.dumps([0, 1, command, parameters]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        _, _, error, result = self._receive()
        assert not error, error
        return result["value"] if isinstance(result, dict) and "value" in result else result

    def execute(self, command, parameters):
        if command.startswith("findChild"):
            parameters["element"] = parameters.pop("id")
        if command in ("newSession", "screenshot"):
            parameters = {"full": False}
        return {"value": self.call("WebDriver:" + self.COMMANDS[command], **parameters)}

    def close(self):
        self.stream.close()


class Firefox(webdriver.Remote):
    def __init__(self, folder):
        port = free_port()
        preferences = {"marionette.port": port, "network.dns.disabled": True,
                       "network.proxy.type": 0, "ui.prefersReducedMotion": 1}
        (folder / "user.js").write_text("".join(
            f'user_pref("{name}", {json.dumps(value)});\n' for name, value in preferences.items()))
        # Its own window cannot be as narrow as a phone, so set_viewport sizes the part inside it.
        self.process = subprocess.Popen(
            ["firefox-esr", "--headless", "--marionette", "--remote-allow-system-access",
             "--no-remote", "--profile", folder], stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL, env={"PATH": os.environ["PATH"], "HOME": str(folder)})
        try:
            super().__init__(Marionette(port, self.process), options=webdriver.FirefoxOptions())
        except BaseException:
            self.stop_client()
            raise
        self._is_remote = False  # Else typing a file's name would upload it.

    def stop_client(self):
        self.process.terminate()
        self.process.wait()

    def _in_own_window(self, script):
        self.command_executor.call("Marionette:SetContext", value="chrome")
        result = self.execute_script(script)
        self.command_executor.call("Marionette:SetContext", value="content")
        return result

    def set_viewport(self, width, height):
        self.command_executor.call("WebDriver:SetWindowRect", width=1400, height=height + 200)
        self._in_own_window(f"gBrowser.selectedBrowser.style.cssText = "
                            f"'width: {width}px; height: {height}px'")

    def complaints(self):
        return self._in_own_window("""
            const messages = Services.console.getMessageArray().filter((message) =>
              /^(file|http):/.test(message.sourceName) && !(message.flags & message.warningFlag));
            Services.console.reset();
            return messages.map(String);""")


class Page:
    def __init__(self, driver):
        self.driver = driver

    def open(self, where, fragment=""):
        """Loads a file or a URL afresh."""
        self.driver.get("about:blank")
        self.driver.get((where if isinstance(where, str) else where.as_uri()) + fragment)
        self.wait(lambda: self.all("body[data-ready]"))

    def wait(self, condition):
        return WebDriverWait(self.driver, 30, poll_frequency=0.02).until(lambda _: condition())

    def all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def one(self, selector):
        return self.wait(lambda: self.all(selector))[0]

    def texts(self, selector):
        return self.driver.execute_script(
            "return [...document.querySelectorAll(arguments[0])].map((node) => node.textContent)",
            selector)

    def wait_for_text(self, selector, part):
        self.wait(lambda: part in "".join(self.texts(selector)))

    def evaluate(self, expression, *arguments):
        return self.driver.execute_script(f"return {expression}", *arguments)

    def click(self, selector):
        """Presses Enter on it, which needs no scrolling past the bar at the top."""
        self.one(selector).send_keys(Keys.ENTER)

    def is_in_view(self, selector):
        top = self.evaluate("arguments[0].getBoundingClientRect().top", self.one(selector))
        return 0 <= top < self.evaluate("innerHeight")

    def resize(self, width):
        self.driver.set_viewport(width, 900)
        self.wait(lambda: self.evaluate("innerWidth") == width)

    def press(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()

    def copy(self, button):
        """Presses a Copy button, and returns what pasting then gives."""
        button.send_keys(Keys.ENTER)
        self.wait(lambda: self.texts("#announcer") == ["Copied"])
        area = self.driver.execute_script(
            "document.getElementById('announcer').textContent = '';"
            "return document.body.appendChild(document.createElement('textarea'))")
        area.send_keys(Keys.CONTROL, "v")
        return self.wait(lambda: area.get_property("value"))
