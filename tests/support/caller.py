"""The public API, as an application would use it."""

from urllib.parse import quote

import httpx

from channels.http_calls import trusted_certificates
from tests.support.waiting import eventually

COMMENT = {"en": {"title": "{{ who }} replied", "body": "Hi {{ user.name }}"}}


class Caller:
    def __init__(self, url, key):
        self.url, self.key = url, key
        self.api = httpx.AsyncClient(
            base_url=url,
            headers={"Authorization": f"Bearer {key}"},
            timeout=30,
            verify=trusted_certificates(),
        )

    async def call(self, method, path, body=None, **params):
        """The answer's JSON. Anything but success fails the test."""
        response = await self.api.request(method, path, json=body, params=params or None)
        assert response.is_success, f"{method} {path}: {response.status_code} {response.text}"
        return response.json() if response.content else None

    async def get(self, path, **params):
        return await self.call("GET", path, **params)

    async def items(self, path, **params):
        return (await self.get(path, **params))["items"]

    async def add_type(self, key="comment", **spec):
        spec = {"templates": COMMENT, "email": True} | spec
        return await self.call("PUT", f"/v1/types/{key}", spec)

    async def set_policy(self, key="comment", **policy):
        await self.call("PUT", f"/v1/types/{key}/policy", policy)

    async def add_user(self, user="ada", **profile):
        await self.change_user(user, **{"email": f"{user}@example.org", "name": user} | profile)

    async def change_user(self, user="ada", **profile):
        await self.call("PUT", f"/v1/users/{quote(user, safe='')}", profile)

    async def prefer(self, user="ada", key="comment", **choice):
        return await self.call("PUT", f"/v1/users/{user}/preferences/{key}", choice)

    async def notify(self, key="comment", **event):
        audience = {} if event.keys() & {"topic", "topics"} else {"to": ["ada"]}
        event = {"type": key, "data": {"who": "Bo"}} | audience | event
        return (await self.call("POST", "/v1/notifications", event))["id"]

    async def withdraw(self, event):
        await self.call("DELETE", f"/v1/notifications/{event}")

    async def counts(self, event):
        return (await self.get(f"/v1/notifications/{event}"))["counts"]

    async def inbox(self, user="ada", **params):
        return await self.get(f"/v1/users/{quote(user, safe='')}/inbox", **params)

    async def wait_for_inbox(self, user="ada", count=1):
        async def look():
            items = (await self.inbox(user))["items"]
            assert len(items) == count
            return items

        return await eventually(look)

    async def mark(self, item, how="read", user="ada"):
        return await self.call("POST", f"/v1/users/{user}/inbox/{item['id']}/{how}")

    async def deliveries(self, **params):
        return await self.items("/v1/deliveries", **params)

    async def wait_for_delivery(self, user="ada", **expected):
        async def look():
            rows = await self.deliveries(user=user)
            found = [row for row in rows if expected.items() <= row.items()]
            assert found, f"no delivery with {expected} among {rows}"
            return found[0]

        return await eventually(look)

    async def wait_for_digest(self, user="ada", count=1):
        async def look():
            digests = await self.items(f"/v1/users/{user}/digests")
            assert [digest["count"] for digest in digests] == [count]
            return digests[0]

        return await eventually(look)

    async def timeline(self, event, user="ada"):
        """Each decision as (channel, event, reason)."""
        items = await self.items(f"/v1/notifications/{event}/timeline", user=user)
        return [(item["channel"], item["event"], item["reason"]) for item in items]

    async def wait_for_decision(self, event, *decision, user="ada"):
        async def look():
            decisions = await self.timeline(event, user)
            assert decision in decisions
            return decisions

        return await eventually(look)
