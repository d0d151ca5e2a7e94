"""A stock Firefox, driven over Marionette, with a push service of its own on loopback."""

import asyncio
import json
import shutil
import subprocess
from contextlib import asynccontextmanager
from itertools import count

from tests.support.waiting import PATIENCE, eventually

PROGRAM = shutil.which("firefox-esr") or shutil.which("firefox")
PREFERENCES = {
    "marionette.port": 0,
    "dom.push.testing.allowInsecureServerURL": True,
    "dom.push.retryBaseInterval": 100,
    "network.manage-offline-status": False,
    # Nothing but loopback is looked up.
    "network.dns.disabled": True,
    # Each of these saves a process or a page.
    "fission.autostart": False,
    "dom.ipc.processCount": 1,
    "dom.ipc.processPrelaunch.enabled": False,
    "dom.ipc.keepProcessesAlive.web": 1,
    "browser.newtab.preload": False,
    "browser.newtabpage.enabled": False,
    "browser.startup.page": 0,
    "extensions.webextensions.remote": False,
    "network.process.enabled": False,
    "ui.prefersReducedMotion": 1,
}
# In place of the system's notification centre. Firefox's own popups have no buttons.
DESKTOP = """
const shown = (window.desktop = new Map());
const centre = {
  QueryInterface: ChromeUtils.generateQI(["nsIAlertsService"]),
  showAlert(alert, listener) {
    shown.set(alert.name, { alert, listener });
    listener.observe(null, "alertshow", alert.cookie);
  },
  closeAlert(name) {
    const { alert, listener } = shown.get(name) ?? {};
    shown.delete(name);
    listener?.observe(null, "alertfinished", alert.cookie);
  },
  getHistory: () => [...shown.keys()],
  teardown() {},
  pbmTeardown() {},
};
Components.manager.QueryInterface(Ci.nsIComponentRegistrar).registerFactory(
  Services.uuid.generateUUID(), "", "@mozilla.org/system-alerts-service;1",
  { createInstance: (id) => centre.QueryInterface(id) },
);
"""
_PROMPT = "PopupNotifications.getNotification('web-notifications')"


class Firefox:
    def __init__(self, reader, writer):
        self._reader, self._writer, self._numbers = reader, writer, count()

    async def _read(self):
        length = await self._reader.readuntil(b":")
        return json.loads(await self._reader.readexactly(int(length[:-1])))

    async def command(self, name, **parameters):
        message = json.dumps([0, next(self._numbers), name, parameters]).encode()
        self._writer.write(b"%d:%s" % (len(message), message))
        _, _, error, result = await asyncio.wait_for(self._read(), 2 * PATIENCE)
        assert not error, f"{name}: {error['error']}: {error['message']}"
        return result.get("value", result) if isinstance(result, dict) else result

    async def run(self, script, *arguments):
        """The body of an async function, in the page."""
        script = f"return (async function () {{ {script} }}).apply(null, arguments)"
        return await self.command("WebDriver:ExecuteScript", script=script, args=arguments)

    async def run_as_firefox(self, script, *arguments):
        """The same, in the browser's own window."""
        await self.command("Marionette:SetContext", value="chrome")
        try:
            return await self.run(script, *arguments)
        finally:
            await self.command("Marionette:SetContext", value="content")

    async def open(self, url):
        await self.command("WebDriver:Navigate", url=url)

    async def texts(self, selector):
        """Of what is visible, in the page or in its inbox element."""
        seen = "each.textContent.replace(each.querySelector('.unseen')?.textContent ?? '', '')"
        return await self._each(selector, f"found.map((each) => {seen}.trim())")

    async def wait_for_texts(self, selector, expected):
        async def look():
            assert (found := await self.texts(selector)) == expected, found
            return True

        await eventually(look)

    async def find(self, selector):
        return (await eventually(lambda: self._each(selector, "found")))[0]

    async def _each(self, selector, result):
        script = f"""
            const roots = [document, document.querySelector("tocsin-inbox")?.shadowRoot];
            const found = roots.flatMap((root) => [...root?.querySelectorAll(arguments[0]) ?? []])
              .filter((each) => each.checkVisibility());
            return {result};
        """
        return await self.run(script, selector)

    async def click(self, selector):
        """With the pointer, as a person does."""

        async def once():
            [id_] = (await self.find(selector)).values()
            await self.command("WebDriver:ElementClick", id=id_)
            return True

        await eventually(once)

    async def notices(self):
        """Each one on the desktop: its title, its text and its buttons."""
        return await self.run_as_firefox("""
            return [...window.desktop.values()].map(
              ({ alert }) => [alert.title, alert.text, alert.actions.map((each) => each.title)]);
        """)

    async def wait_for_notices(self, *expected):
        async def look():
            assert (found := sorted(await self.notices())) == sorted(expected), found
            return True

        await eventually(look)

    async def click_notice(self, button=None):
        """The only one, or its button with this label."""
        script = """
            const [{ alert, listener }] = window.desktop.values();
            const action = alert.actions.find((each) => each.title === arguments[0]) ?? null;
            listener.observe(action, "alertclickcallback", alert.cookie);
        """
        await self.run_as_firefox(script, button)

    async def asks_permission(self):
        return await self.run_as_firefox(f"return Boolean({_PROMPT})")

    async def allow(self):
        await self.run_as_firefox(
            f"const it = {_PROMPT}; it.mainAction.callback({{}}); it.remove()"
        )

    async def close_other_tabs(self):
        await self.run_as_firefox(
            "gBrowser.tabs.slice(1).forEach((tab) => gBrowser.removeTab(tab))"
        )

    async def tabs(self):
        return await self.run_as_firefox("return gBrowser.browsers.map((b) => b.currentURI.spec)")


@asynccontextmanager
async def running_firefox(profile, push_service):
    preferences = PREFERENCES | {"dom.push.serverURL": push_service.socket_url}
    lines = (f"user_pref({json.dumps(k)}, {json.dumps(v)});" for k, v in preferences.items())
    (profile / "user.js").write_text("\n".join(lines))
    with (profile / "output.log").open("w") as log:
        flags = ["--headless", "--marionette", "--remote-allow-system-access", "--no-remote"]
        process = subprocess.Popen(
            [PROGRAM, *flags, "--profile", profile],
            env={"HOME": str(profile), "PATH": "/usr/bin:/bin"},
            stdout=log,
            stderr=log,
        )
    try:
        note = profile / "MarionetteActivePort"
        port = await eventually(lambda: note.exists() and note.read_text().strip(), 3 * PATIENCE)
        reader, writer = await asyncio.open_connection("127.0.0.1", int(port))
        firefox = Firefox(reader, writer)
        await firefox._read()
        await firefox.command("WebDriver:NewSession")
        # Marionette turns the connection off.
        connect = 'Services.prefs.setBoolPref("dom.push.connection.enabled", true);'
        await firefox.run_as_firefox(DESKTOP + connect)
        yield firefox
        writer.close()
    finally:
        process.kill()
        process.wait()
