"""Every route is behind a guard, or is listed here with the reason why it is not."""

import re
from dataclasses import dataclass
from uuid import UUID

import httpx
import pytest
from fastapi import Depends
from fastapi.routing import iter_route_contexts

from api.app import build_app
from api.audit import auditor
from api.auth import KeyGuard, UserGuard
from api.console.session import ConsoleGuard
from api.fleet.device import device_host
from api.linked.guard import LinkGuard
from api.linked.short import long_link
from api.v1.callbacks import signed_by_provider, signed_by_resend
from api.v1.fleet import sent_by_fleet
from models.operations.keys import Scope
from tests.support.console import Console, new_key

pytestmark = pytest.mark.settings(worker=False, resend_webhook_secret="whsec_" + "a" * 32)

PUBLIC = {
    "/healthz": "a load balancer has no key",
    "/readyz": "a load balancer has no key",
    "/openapi.json": "it describes the API and holds no data",
    "/docs": "the same, as a page",
    "/docs/{name}": "that page's script and styles",
    "/": "it leads to /docs",
    "/static": "styles and scripts",
    "/inbox.js": "any page may load the element, which then needs a user token",
    "/push.js": "any service worker may load it, and it holds no secret",
    "/api/fleet/orbit/ping": "an agent asks whether the server is there",
    "/api/fleet/device/ping": "an agent asks whether the server is there",
    "/console/login": "it is how a session starts",
    "/console/login/link": "its signed token starts a session, in development only",
}
# Fleet's protocol has the secret in the body, so these check it themselves. They are still called.
CHECKED_INSIDE = {
    f"/api/fleet/orbit/{name}"
    for name in ("enroll", "config", "device_token", "scripts/request", "scripts/result")
} | {
    f"/api/v1/osquery/{name}"
    for name in ("enroll", "config", "log", "distributed/read", "distributed/write")
}
# A POST that a read key may make, since it stores nothing.
READS_BY_POST = {"/console/types/{key}", "/console/logout"}
# Each opens transactions of its own, and writes its entry in the one that commits.
AUDITS_INSIDE = {
    "/v1/fleet/sync",
    "/console/hosts/sync",
    "/console/hosts/{host_id}/owner",
    "/v1/users/{user_id}/erase",
    "/v1/tenants/{tenant_id}",
    "/console/tenants/{key}/delete",
    "/console/toasts/{uuid}/cancel",
}
SOME_ID = str(UUID(int=1))
PARAMETERS = {"user_id": "ada", "host_id": "1", "address": "a@example.org", "key": "comment"}


@dataclass
class Route:
    method: str
    path: str
    needs: list

    @property
    def guard(self):
        return next(filter(is_guard, self.needs), None)

    @property
    def scopes(self):
        guard = self.guard
        return set(getattr(guard, "scopes", None) or [getattr(guard, "scope", None)]) - {None}

    @property
    def url(self):
        path = self.path.replace("/channels/{name}", "/channels/email")
        return re.sub(r"{(\w+)[^}]*}", lambda found: PARAMETERS.get(found[1], SOME_ID), path)

    def __str__(self):
        return f"{self.method} {self.path}"


def is_guard(call):
    kinds = (KeyGuard, UserGuard, ConsoleGuard, LinkGuard)
    functions = (device_host, long_link, signed_by_provider, signed_by_resend, sent_by_fleet)
    return isinstance(call, kinds) or call in functions


def needs_of(dependant):
    for inner in dependant.dependencies if dependant else []:
        yield inner.call
        yield from needs_of(inner)


def routes_of(app):
    return [
        Route(method, context.path, list(needs_of(getattr(context, "dependant", None))))
        for context in iter_route_contexts(app.routes)
        for method in sorted(context.methods or ["GET"])
    ]


class Callers:
    """Each kind of credential. They reach the app in this process, with no socket."""

    @classmethod
    async def of(cls, stack, app):
        self = cls()
        options = {"transport": httpx.ASGITransport(app, raise_app_exceptions=False)}
        self.api = httpx.AsyncClient(base_url=stack.url, **options)
        self.keys, self.sessions = {}, {}
        for name in (*Scope, "revoked"):
            key = await new_key(stack, "admin" if name == "revoked" else name)
            self.keys[name], self.sessions[name] = key["key"], Console(stack.url, **options)
            await self.sessions[name].log_in(key["key"])
        await stack.call("DELETE", f"/v1/keys/{key['id']}")
        await stack.add_user("bo")
        self.tokens = {
            user: (await stack.call("POST", f"/v1/users/{user}/tokens"))["token"]
            for user in ("ada", "bo")
        }
        return self

    def strangers_to(self, route):
        """Whoever must be refused: a name, and the arguments of their request."""
        guard = route.guard
        lacking = [s for s in (Scope.SEND, Scope.READ) if route.scopes - {s}] + ["revoked"]
        takes_keys = isinstance(guard, KeyGuard | UserGuard)
        bearers = {f"{n} key": self.keys[n] for n in (lacking if takes_keys else self.keys)}
        bearers["user token"] = self.tokens["bo" if isinstance(guard, UserGuard) else "ada"]
        yield "no credential", {}
        for name, bearer in bearers.items():
            yield name, {"headers": {"Authorization": f"Bearer {bearer}"}}
        in_console = isinstance(guard, ConsoleGuard)
        for name in lacking if in_console else [Scope.ADMIN]:
            form = {"data": {"csrf": self.sessions[name].csrf}} if in_console else {}
            yield f"{name} session", self._with_session(name) | form
        if in_console and route.method == "POST":
            others = {"data": {"csrf": self.sessions[Scope.READ].csrf}}
            yield "session with no CSRF token", self._with_session(Scope.ADMIN)
            yield "session with another's CSRF token", self._with_session(Scope.ADMIN) | others

    def _with_session(self, name):
        cookie = self.sessions[name].cookies["tocsin_session"]
        return {"headers": {"Cookie": f"tocsin_session={cookie}"}}

    async def is_refused(self, route, request):
        if route.path in CHECKED_INSIDE:
            request = request | {"json": {}}
        reply = await self.api.request(route.method, route.url, **request)
        to_login = reply.headers.get("location", "").startswith("/console/login")
        # Logging out also ends at the login page, and removes the cookie on its way.
        return reply.status_code in (401, 403) or (to_login and "set-cookie" not in reply.headers)


async def faults_in(routes, callers):
    faults = []
    for route in routes:
        if route.path in PUBLIC:
            continue
        if route.guard is None and route.path not in CHECKED_INSIDE:
            faults.append(f"{route} has no guard")
        writes = route.method not in ("GET", "HEAD") and route.path not in READS_BY_POST
        if writes and route.scopes == {Scope.READ}:
            faults.append(f"{route} lets a read key write")
        audited = auditor in route.needs or route.path in AUDITS_INSIDE
        if writes and Scope.ADMIN in route.scopes and not audited:
            faults.append(f"{route} is not audited")
        for name, request in callers.strangers_to(route):
            if not await callers.is_refused(route, request):
                faults.append(f"{route} does not refuse: {name}")
    return faults


async def test_every_route_refuses_whoever_lacks_its_credential(forum):
    app = build_app(forum.services)
    routes = routes_of(app)

    assert await faults_in(routes, await Callers.of(forum, app)) == []
    listed = {*PUBLIC, *CHECKED_INSIDE, *READS_BY_POST, *AUDITS_INSIDE}
    assert listed <= {route.path for route in routes}


async def test_the_walk_finds_a_missing_guard_and_one_that_lets_everyone_in(forum):
    class Asleep(KeyGuard):
        async def __call__(self):
            pass

    app = build_app(forum.services)
    app.get("/v1/forgotten")(lambda: "data")
    app.post("/v1/careless", dependencies=[Depends(Asleep((Scope.ADMIN,)))])(lambda: "data")

    faults = await faults_in(routes_of(app)[-2:], await Callers.of(forum, app))

    assert {
        "GET /v1/forgotten has no guard",
        "GET /v1/forgotten does not refuse: no credential",
        "POST /v1/careless is not audited",
        "POST /v1/careless does not refuse: read key",
        "POST /v1/careless does not refuse: revoked key",
        "POST /v1/careless does not refuse: user token",
    } <= set(faults)
