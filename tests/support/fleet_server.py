"""A stand-in for a Fleet server and its Macs, written from Fleet's source. It runs scripts in bash.

Its toast app loads the page as Fleet Desktop does, but takes http, as the tests have no TLS.
"""

import asyncio
import json
import re
import sys
import time
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, urlsplit
from uuid import uuid4

import pytest

from tests.support.mac import make_mac
from tests.support.receiver import Receiver

TOKEN = "a/Fleet+token/for/tests=="
WEBHOOK_SECRET = "a-webhook-secret-for-tests"

_LOAD = """
import http.client, sys, urllib.parse
url = urllib.parse.urlsplit(sys.argv[1])
try:
    connection = http.client.HTTPConnection(url.netloc)
    connection.request("GET", url.path)
    sys.exit(31 if connection.getresponse().status >= 400 else 0)
except OSError:
    sys.exit(30)
"""
_APP = f"""
[ "$1 $2" = "notify --url" ] || exit 2
[ -z "$LOCKED" ] || exit 41
"{sys.executable}" -ISc '{_LOAD}' "$3" && echo "$3" > "$SCREEN"
"""


class Refused(Exception):
    def __init__(self, status, reason, name="base"):
        self.status = status
        self.body = {"message": "Refused", "errors": [{"name": name, "reason": reason}]}


@dataclass
class Script:
    host: "Mac"
    text: str
    id: str = field(default_factory=lambda: str(uuid4()))
    queued_at: float = field(default_factory=time.monotonic)
    exit_code: int | None = None
    output: str = ""
    cancelled: bool = False

    @property
    def waits(self):
        return self.exit_code is None and not self.cancelled

    @property
    def url(self):
        return re.search(r"^url=(.*)", self.text, re.M)[1]


@dataclass(eq=False)
class Mac:
    id: int
    name: str
    uuid: str
    platform: str = "darwin"
    online: bool = True
    locked: bool = False
    # What Fleet knows, and what orbit does.
    scripts_enabled: bool | None = True
    runs_scripts: bool = True
    has_orbit: bool = True
    idp: str | None = None
    full_name: str = ""
    emails: dict = field(default_factory=dict)
    # Whether the token's user has a role on its team.
    in_team: bool = True
    scripts: list = field(default_factory=list, repr=False)
    # The URL of each toast that reached the screen.
    shown: list = field(default_factory=list)

    @property
    def queue(self):
        return [script for script in self.scripts if script.waits]

    def described(self, query, whole=False):
        mapping = [{"email": email, "source": source} for email, source in self.emails.items()]
        people = [{"idp_username": self.idp, "idp_full_name": self.full_name}] if self.idp else None
        return {
            "id": self.id,
            "uuid": self.uuid,
            "hostname": self.name,
            "hardware_serial": f"C02X{self.id}",
            "platform": self.platform,
            "status": "online" if self.online else "offline",
            "seen_time": "2026-01-05T09:00:00Z",
            "scripts_enabled": self.scripts_enabled if whole else None,
            "orbit_version": "1.52.1" if whole and self.has_orbit else None,
            "device_mapping": mapping or None if query.get("device_mapping") else None,
            "end_users": people if whole or query.get("populate_end_users") else None,
        }


class FleetServer(Receiver):
    """`tamper(request, reply)` may give another reply, after the request has been carried out."""

    def __init__(self, folder):
        super().__init__()
        self.folder, self.token, self.may_run_scripts = folder, TOKEN, True
        self.hosts, self.scripts, self.times = {}, {}, []
        self.most_a_page = 1_000_000
        self.tamper = lambda request, reply: None
        self._last_id, self._environment = 100, None

    @property
    def settings(self):
        return {"fleet_url": self.url, "fleet_token": TOKEN, "fleet_webhook_secret": WEBHOOK_SECRET}

    def add(self, name, **facts):
        self._last_id += 1
        self.hosts[self._last_id] = Mac(self._last_id, name, **{"uuid": f"uuid-{name}"} | facts)
        return self.hosts[self._last_id]

    async def check_in(self, *macs):
        """Each orbit runs what waits for it."""
        for mac in macs or self.hosts.values():
            for script in mac.queue if mac.online else ():
                await self.run(script)

    async def run(self, script):
        """Even a cancelled one, as an orbit would that had fetched it. Gives its exit code."""
        mac, screen = script.host, self.folder / script.id
        self._environment = self._environment or make_mac(self.folder, _APP)
        exit_code, output = -2, b"Scripts are disabled"
        if mac.runs_scripts:
            process = await asyncio.create_subprocess_exec(
                *("bash", "-c", script.text.replace("/Applications", str(self.folder))),
                env=self._environment | {"LOCKED": "1" * mac.locked, "SCREEN": str(screen)},
                stdout=asyncio.subprocess.PIPE,
                stderr=asyncio.subprocess.STDOUT,
            )
            output, _ = await process.communicate()
            exit_code = process.returncode
        if screen.exists():
            mac.shown.append(screen.read_text().strip())
        if script.waits:
            script.exit_code, script.output = exit_code, output.decode()[-10_000:]
        return exit_code

    async def answer(self, request):
        self.times.append(time.monotonic())
        try:
            status, body = self._route(request)
        except Refused as refused:
            status, body = refused.status, refused.body
        reply = status, {"Content-Type": "application/json"}, json.dumps(body).encode()
        return self.tamper(request, reply) or (reply if status != 204 else (204, {}, b""))

    def _route(self, request):
        if request.headers.get("authorization") != f"Bearer {self.token}":
            raise Refused(401, "Authentication required")
        target = urlsplit(request.target)
        query = dict(parse_qsl(target.query))
        match request.method, re.sub(r"^/api/(v1|latest)/fleet/", "", target.path).split("/"):
            case "GET", ["hosts"]:
                hosts = self._page([mac for mac in self.hosts.values() if mac.in_team], query)
                return 200, {"hosts": [mac.described(query) for mac in hosts]}
            case "GET", ["hosts", id_]:
                return 200, {"host": self._host(id_).described(query, whole=True)}
            case "GET", ["hosts", id_, "activities", "upcoming"]:
                return 200, self._activities(self._host(id_).queue, query)
            case "GET", ["hosts", id_, "activities"]:
                ran = [each for each in self._host(id_).scripts if each.exit_code is not None]
                return 200, self._activities(ran[::-1], query)
            case "DELETE", ["hosts", id_, "activities", "upcoming", script_id]:
                script = self.scripts.get(script_id)
                if script is None or script.host is not self._host(id_) or not script.waits:
                    raise Refused(404, "UpcomingActivity was not found in the datastore")
                script.cancelled = True
                return 204, None
            case "POST", ["scripts", "run"]:
                return 202, self._queue(**json.loads(request.body))
            case "GET", ["scripts", "results", script_id]:
                return 200, self._result(script_id)
        raise Refused(404, "no such route")

    def _page(self, rows, query):
        size = min(int(query.get("per_page", 20 if "page" in query else 10**6)), self.most_a_page)
        return rows[int(query.get("page", 0)) * size :][:size]

    def _host(self, id_):
        if (mac := self.hosts.get(int(id_))) is None:
            raise Refused(404, f"Host {id_} was not found in the datastore")
        if not mac.in_team:
            raise Refused(403, "forbidden")
        return mac

    def _activities(self, scripts, query):
        details = ({"script_execution_id": s.id, "script_name": ""} for s in scripts)
        listed = [{"type": "ran_script", "details": each} for each in details]
        return {"activities": self._page(listed, query) or None}

    def _queue(self, host_id, script_contents):
        if re.search(r"\$\{?FLEET_(VAR|SECRET)_", script_contents):
            raise Refused(422, "The variable is not supported in scripts.", "script")
        mac = self._host(host_id)
        if not mac.has_orbit or mac.scripts_enabled is False:
            raise Refused(422, "To run a script, deploy the agent with scripts enabled.")
        if not self.may_run_scripts:
            raise Refused(403, "forbidden")
        if not 0 < len(script_contents) <= 10_000:
            raise Refused(422, "The script is empty or too large.", "script_contents")
        if len(mac.queue) >= 1000:
            raise Refused(409, "The host's queue is full.", "script_id")
        script = Script(mac, script_contents)
        self.scripts[script.id] = script
        mac.scripts.append(script)
        return {"host_id": mac.id, "execution_id": script.id}

    def _result(self, script_id):
        script = self.scripts.get(script_id)
        # As in the release that has a result's row only for the first in the queue.
        if script is None or script.cancelled or (script.waits and script.host.queue[0] != script):
            raise Refused(404, "HostScriptResult was not found in the datastore")
        return {
            "execution_id": script.id,
            "host_id": script.host.id,
            "script_contents": script.text,
            "exit_code": script.exit_code,
            "output": script.output,
            "runtime": 1,
        }


@pytest.fixture
async def fleet(tmp_path):
    async with FleetServer(tmp_path) as server:
        yield server


@pytest.fixture
async def beside_fleet(request, make_stack, fleet):
    """A stack that has `fleet`'s URL and token."""
    marker = request.node.get_closest_marker("settings")
    return await make_stack(**fleet.settings | (marker.kwargs if marker else {}))


async def sync(stack):
    """Each host by its name."""
    await stack.call("POST", "/v1/fleet/sync")
    return {host["hostname"]: host for host in await stack.items("/v1/hosts")}


async def toast(stack, host, title="Restart tonight"):
    body = {
        "kind": "message",
        "payload": {"title": title, "actions": [{"id": "ok", "label": "OK"}]},
    }
    uuid = (await stack.call("POST", f"/v1/hosts/{host['id']}/notifications", body))["uuid"]
    await stack.settle()
    return uuid


async def standing(stack, uuid):
    row = await stack.get(f"/v1/end-user-notifications/{uuid}")
    return row["status"], row["last_reason"]


def api_of(page_url):
    return page_url.replace("/device/", "/api/latest/fleet/device/")
