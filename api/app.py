"""Builds the API."""

from collections.abc import Iterable
from functools import cache, partial
from importlib.metadata import version

import psycopg
from fastapi import APIRouter, FastAPI
from fastapi.staticfiles import StaticFiles

from activities.services import Services
from api import channel_scripts, element, health, metrics
from api.bodies import LimitBody
from api.console import add_console
from api.fleet import agent, device, osquery, results
from api.fleet.limiter import FailureLimiter
from api.hearing import Hearing
from api.linked import confirm, more, mute, short, unsubscribe
from api.linked import settings as settings_page
from api.linked.guard import DeadEnd, explain_dead_end, explain_outage
from api.live import LiveInboxes
from api.middleware import KeepEncodedSlashes
from api.openapi import document
from api.pages import STATIC
from api.problems import answer_with_problems
from api.reference import page as reference_page
from api.v1 import (
    audit_log,
    brand,
    callbacks,
    content,
    coverage,
    deliveries,
    digests,
    dry_run,
    fleet,
    hosts,
    imports,
    inbox,
    inbox_stream,
    keys,
    notifications,
    personal_data,
    preferences,
    subscriptions,
    suppressions,
    tenants,
    timeline,
    toasts,
    topics,
    types,
    users,
    webhooks,
)
from channels.base import Channel, has_own
from channels.registry import SHIPPED

ROUTERS = [
    # Routes are tried in order, and most requests are agents' polls.
    agent.router,
    osquery.router,
    notifications.router,
    dry_run.router,
    timeline.router,
    coverage.router,
    users.router,
    topics.router,
    imports.router,
    personal_data.router,
    inbox.router,
    inbox_stream.router,
    settings_page.router,
    unsubscribe.router,
    mute.router,
    confirm.router,
    short.router,
    more.router,
    element.router,
    preferences.router,
    types.router,
    brand.router,
    tenants.router,
    content.router,
    digests.router,
    deliveries.router,
    suppressions.router,
    callbacks.router,
    hosts.router,
    fleet.router,
    toasts.router,
    device.router,
    results.router,
    keys.router,
    audit_log.router,
    webhooks.router,
    health.router,
    metrics.router,
    reference_page.router,
]


@cache
def _shared_router() -> APIRouter:
    """FastAPI prepares a route anew wherever it is included, so a process includes each once."""
    shared = APIRouter(generate_unique_id_function=lambda route: route.name)
    for router in ROUTERS:
        shared.include_router(router)
    return shared


def build_app(services: Services, channels: Iterable[type[Channel]] = SHIPPED) -> FastAPI:
    app = FastAPI(
        title="Tocsin",
        version=version("tocsin"),
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
    )
    app.state.services = services
    app.state.gauges = metrics.Gauges(services.database)
    app.openapi = cache(partial(document, app))  # type: ignore[method-assign]
    app.state.live = LiveInboxes(services.database)
    app.state.hearing = Hearing(services)
    app.state.device_limiter = FailureLimiter()
    app.router.routes += _shared_router().routes
    for kind in channels:
        if has_own(kind, "clean_subscription"):
            app.router.routes += subscriptions.router_for(kind).routes
        if has_own(kind, "script"):
            app.router.routes += channel_scripts.router_for(kind.name).routes
    app.mount("/static", StaticFiles(directory=STATIC))
    answer_with_problems(app)
    app.exception_handler(DeadEnd)(explain_dead_end)
    app.exception_handler(psycopg.OperationalError)(explain_outage)
    add_console(app)
    app.add_middleware(LimitBody)
    app.add_middleware(KeepEncodedSlashes)
    return app
