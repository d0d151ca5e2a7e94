"""The console as a browser with no JavaScript uses it, and an installation with much to show."""

import html
import re
from html.parser import HTMLParser

import httpx

from models.operations import keys
from tests.support.laptop import Laptop

RESTART = {
    "name": "Restart required",
    "templates": {
        "en": {
            "title": "Restart your laptop by {{ day }}",
            "body": "Hi {{ user.name }}, {{ why }}",
        },
        "de": {"title": "Bitte bis {{ day }} neu starten", "body": "Hallo {{ user.name }}"},
    },
    "route": [{"channel": "toast"}, {"channel": "email", "after": "PT30M", "unless": "seen"}],
    "actions": [{"id": "done", "label": {"en": "I have restarted", "de": "Erledigt"}}],
    "acknowledge": {"within": "P3D", "remind_every": "P1D"},
}
NOTICE = {"day": "Friday", "why": "a security update is waiting."}


def field_in(page, name):
    return html.unescape(re.search(f'name="{name}" value="([^"]*)"', page.text)[1])


class Controls(HTMLParser):
    def __init__(self):
        super().__init__()
        self.values, self.name, self.in_text = {}, None, False

    def handle_starttag(self, tag, attrs):
        given = dict(attrs)
        if tag == "input" and "name" in given:
            if given.get("type") not in ("checkbox", "radio") or "checked" in given:
                self.values[given["name"]] = given.get("value", "on")
        elif tag in ("select", "textarea"):
            self.name, self.in_text = given["name"], tag == "textarea"
        elif (
            tag == "option" and self.name and ("selected" in given or self.name not in self.values)
        ):
            self.values[self.name] = given["value"]

    def handle_data(self, data):
        if self.in_text:
            self.values[self.name], self.in_text = data.removeprefix("\n"), False


def form_in(page):
    """What a browser would post from an editor, as it stands."""
    controls = Controls()
    controls.feed(page.text.partition('<form class="halves"')[2].partition("</form>")[0])
    return controls.values


def pane_in(page, name):
    """With the page in its frame, if it has one."""
    pane = re.search(f'id="pane-{name}"(.*?)(id="pane-|</section>)', page.text, re.DOTALL)
    return html.unescape(pane[1])


def words_in(page):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", page.text)).split())


async def new_key(stack, *scopes):
    return await stack.call("POST", "/v1/keys", {"name": "+".join(scopes), "scopes": scopes})


async def login_link(stack, key=None):
    async with stack.services.database.connect() as db:
        return stack.services.links.console((await keys.find(db, key or stack.key)).id)


class Console(httpx.AsyncClient):
    def __init__(self, url, **options):
        super().__init__(base_url=f"{url}/console", follow_redirects=True, timeout=30, **options)
        self.csrf = None

    async def log_in(self, key, **fields):
        csrf = field_in(await self.get("/login"), "csrf")
        page = await self.post("/login", data={"csrf": csrf, "key": key} | fields)
        self.csrf = field_in(page, "csrf")
        return page

    async def submit(self, path, fields=None, **more):
        return await self.post(path, data={"csrf": self.csrf} | (fields or {}) | more)


async def fill(stack):
    """A comment and a restart campaign that meet most fates. Gives the path of each page."""
    await stack.add_type(name="Replies")
    await stack.call("PUT", "/v1/layouts/plain", {"html": "{{ content }}<p>{{ footer }}</p>"})
    await stack.add_type("restart", **RESTART)
    names = {
        "ada": "Ada Novak",
        "bo": "Bo Lind",
        "cy": "Cy Okafor",
        "di": "Di Park",
        "ed": "Ed Roy",
    }
    for user, name in names.items():
        await stack.add_user(user, name=name)
        await stack.call("PUT", f"/v1/topics/staff/users/{user}")
    await stack.change_user("ed", email=None)
    await stack.prefer("ada", email_mode="daily")
    stack.mailbox.refuse("cy@example.org", text="5.1.1 No such mailbox")
    laptop = await Laptop.enrol(stack, "ada-macbook", owner="ada")
    await stack.notify(topic="staff")
    await stack.settle()
    event = await stack.notify("restart", topic="staff", data=NOTICE)
    await laptop.press(await laptop.run(), "done")
    await stack.mark((await stack.inbox("di"))["items"][0], user="di")
    await stack.settle()
    [failed] = await stack.deliveries(status="failed")
    return [
        *("", "?period=month", "/events", f"/events/{event}", f"/events/{event}/timeline?user=cy"),
        *("/people", "/person?id=ada", "/person?id=cy", "/search?q=ada"),
        *("/deliveries", f"/deliveries/{failed['id']}", "/compose", "/compose?type=restart"),
        *("/types", "/types/restart", "/new-type", "/hosts", f"/hosts/{laptop.id}"),
        *("/suppressions", "/keys", "/audit-log", "/brand", "/layouts", "/layouts/plain"),
    ]
