"""Drives headless Chromium through its DevTools pipe, with real mouse and key events."""
import base64
import fcntl
import json
import os
import pathlib
import shutil
import subprocess
import tempfile
import time


class Page:
    def __init__(self, path, width=1440, height=800):
        self.profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        theirs_in, ours_out = os.pipe()
        ours_in, theirs_out = os.pipe()

        def hand_over():  # the browser takes commands on 3 and answers on 4
            for number, copy in enumerate([fcntl.fcntl(end, fcntl.F_DUPFD, 10) for end in (theirs_in, theirs_out)], 3):
                os.dup2(copy, number)

        flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
                 "--disable-background-networking", "--disable-component-update", "--remote-debugging-pipe",
                 "--user-data-dir=" + self.profile.name] + ["--no-sandbox"] * (os.geteuid() == 0)
        program = shutil.which("chromium") or shutil.which("chromium-browser") or "google-chrome"
        self.browser = subprocess.Popen([program, *flags], preexec_fn=hand_over, close_fds=False,
                                        stderr=subprocess.DEVNULL)
        os.close(theirs_in)
        os.close(theirs_out)
        self.pipes, self.pending, self.events, self.count, self.session = (ours_in, ours_out), b"", [], 0, {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in "Page", "Runtime", "Network":
            self.call(domain + ".enable")
        self.resize(width, height)
        self.events.clear()
        self.open(path)

    def resize(self, width, height, density=1):
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=density, mobile=False)

    def open(self, path):
        loads = len(self.seen("Page.loadEventFired"))
        self.call("Page.navigate", url=path if path.startswith(("http://", "file://", "about:")) else pathlib.Path(path).resolve().as_uri())
        while len(self.seen("Page.loadEventFired")) == loads:
            self.events.append(self.receive())

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.browser.terminate()
        self.browser.wait()
        self.profile.cleanup()

    def receive(self):
        while b"\0" not in self.pending:
            more = os.read(self.pipes[0], 1 << 20)
            assert more, "the browser has gone"
            self.pending += more
        message, self.pending = self.pending.split(b"\0", 1)
        return json.loads(message)

    def call(self, method, **params):
        self.count += 1
        os.write(self.pipes[1], json.dumps({"id": self.count, "method": method, "params": params, **self.session}).encode() + b"\0")
        while (message := self.receive()).get("id") != self.count:
            self.events.append(message)
        assert "error" not in message, message
        return message["result"]

    def seen(self, method):
        return [event["params"] for event in self.events if event.get("method") == method]

    def value(self, script):
        return self.call("Runtime.evaluate", expression=script, returnByValue=True)["result"].get("value")

    def wait_for(self, script):
        while not self.value(f"Boolean({script})"):
            time.sleep(0.02)

    def text(self, selector):
        return self.value(f"document.querySelector({json.dumps(selector)})?.textContent")

    def point(self, selector, across=0.5, down=0.5, **buttons):
        box = self.value(f"document.querySelector({json.dumps(selector)}).getBoundingClientRect().toJSON()")
        place = {"x": box["x"] + across * box["width"], "y": box["y"] + down * box["height"]}
        self.call("Input.dispatchMouseEvent", type="mouseMoved", **place, **buttons)
        return place

    def click(self, *where):
        place = self.point(*where)
        for kind in "mousePressed", "mouseReleased":
            self.call("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, **place)

    def drag(self, start, end):
        self.call("Input.dispatchMouseEvent", type="mousePressed", button="left", clickCount=1, **self.point(*start))
        place = self.point(*end, button="left", buttons=1)
        self.call("Input.dispatchMouseEvent", type="mouseReleased", button="left", clickCount=1, **place)

    def press(self, key, times=1):
        codes = {"Tab": 9, "Enter": 13, "Escape": 27, "ArrowLeft": 37, "ArrowRight": 39, "ArrowDown": 40}
        for kind in ("keyDown", "keyUp") * times:
            self.call("Input.dispatchKeyEvent", type=kind, key=key, windowsVirtualKeyCode=codes.get(key, 0))

    def screenshot(self, path):
        pathlib.Path(path).write_bytes(base64.b64decode(self.call("Page.captureScreenshot")["data"]))
