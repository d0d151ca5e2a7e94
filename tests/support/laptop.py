"""A laptop as the server sees it: orbit's calls, one at a time, and the toast window's."""

from uuid import uuid4

import httpx

from tests.support.stack import ENROLL_SECRET
from tests.support.waiting import eventually

MESSAGE = {
    "title": "Restart tonight",
    "description": "Save your work by **18:00**.",
    "actions": [{"id": "ok", "label": "Got it", "style": "primary"}],
}


class Laptop:
    def __init__(self, stack, name, agent="orbit"):
        self.stack, self.name, self.agent = stack, name, agent
        self.id = self.node_key = self.token = None

    @classmethod
    async def enrol(cls, stack, name="mac", owner=None, agent="orbit", **facts):
        laptop = cls(stack, name, agent)
        facts = {"hardware_uuid": f"uuid-{name}", "hostname": name} | facts
        reply = await laptop.orbit("enroll", enroll_secret=ENROLL_SECRET, **facts)
        laptop.node_key = reply.json()["orbit_node_key"]
        await laptop.new_token()
        [(laptop.id,)] = await stack.sql("SELECT id FROM hosts WHERE token = %(t)s", t=laptop.token)
        if owner:
            await laptop.change(owner=owner)
        return laptop

    async def request(self, method, path, **options):
        """With no API key and no Content-Type."""
        request = httpx.Request(method, self.stack.url + path, **options)
        request.headers.pop("Content-Type", None)
        request.headers["User-Agent"] = self.agent
        return await self.stack.api.send(request)

    async def orbit(self, route, **fields):
        body = {"orbit_node_key": self.node_key} | fields
        return await self.request("POST", f"/api/fleet/orbit/{route}", json=body)

    async def new_token(self):
        self.token = str(uuid4())
        (await self.orbit("device_token", device_auth_token=self.token)).raise_for_status()

    async def poll(self):
        return (await self.orbit("config")).json()["notifications"]["pending_script_execution_ids"]

    async def next_script(self):
        [execution_id] = await eventually(self.poll)
        return execution_id

    async def fetch(self, execution_id=None):
        execution_id = execution_id or await self.next_script()
        reply = await self.orbit("scripts/request", execution_id=execution_id)
        return reply.raise_for_status().json()

    async def report(self, execution_id, exit_code=0, **fields):
        fields = {"execution_id": execution_id, "exit_code": exit_code, "host_id": 0} | fields
        assert (await self.orbit("scripts/result", **fields)).json() == {}

    async def run(self, exit_code=0, **fields):
        """Runs the next script, and gives its toast's uuid once the server has done its part."""
        script = await self.fetch()
        assert script["exit_code"] is None
        await self.report(script["execution_id"], exit_code, **fields)
        await self.stack.settle()
        return script["notification_url"].rpartition("/")[2]

    def path(self, uuid):
        return f"/api/latest/fleet/device/{self.token}/notifications/{uuid}"

    def page_url(self, uuid):
        return f"{self.stack.url}/device/{self.token}/notifications/{uuid}"

    async def view(self, uuid):
        return (await self.request("GET", self.path(uuid))).raise_for_status().json()

    async def press(self, uuid, action="ok"):
        return await self.request("POST", f"{self.path(uuid)}/actions", json={"action": action})

    # What an application does about this laptop.

    async def host(self):
        return await self.stack.get(f"/v1/hosts/{self.id}")

    async def change(self, **fields):
        return await self.stack.call("PATCH", f"/v1/hosts/{self.id}", fields)

    async def notify(self, payload=MESSAGE, kind="message", **fields):
        body = {"kind": kind, "payload": payload} | fields
        return (await self.stack.call("POST", f"/v1/hosts/{self.id}/notifications", body))["uuid"]

    async def row(self, uuid):
        return await self.stack.get(f"/v1/end-user-notifications/{uuid}")

    async def standing(self, uuid):
        """The status and last reason, once nothing more happens by itself."""
        await self.stack.settle()
        row = await self.row(uuid)
        return row["status"], row["last_reason"]

    async def feed(self):
        return (await self.stack.items(f"/v1/hosts/{self.id}/activities"))[::-1]
