"""The operators' console: pages that are rendered on the server, from the API's own actions."""

from fastapi import FastAPI

from api.console import (
    audit_log,
    brand,
    compose,
    deliveries,
    events,
    hosts,
    importing,
    keys,
    layouts,
    login,
    overview,
    people,
    person_form,
    search,
    suppressions,
    tenant_policies,
    tenants,
    toasts,
    topics,
    types,
    webhooks,
)
from api.console.errors import answer_with_pages

_PARTS = (
    *(login, overview, search, people, person_form, importing, topics, events, deliveries),
    *(compose, types, brand, layouts, tenants, tenant_policies, hosts, toasts),
    *(suppressions, webhooks, keys, audit_log),
)


def add_console(app: FastAPI) -> None:
    """Call it after the API's exception handlers are in place: it builds on them."""
    app.state.login_attempts = login.attempt_counter()
    for part in _PARTS:
        app.include_router(part.router, prefix="/console", include_in_schema=False)
    answer_with_pages(app)
