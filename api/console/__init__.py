"""The operators' console: pages that are rendered on the server, from the API's own actions."""

from fastapi import FastAPI

from api.console import (
    admin,
    audit_log,
    brand,
    compose,
    deliveries,
    events,
    hosts,
    importing,
    login,
    overview,
    people,
    person_form,
    tenants,
    toasts,
    topics,
    types,
    webhooks,
)
from api.console.errors import answer_with_pages


def add_console(app: FastAPI) -> None:
    """Call it after the API's exception handlers are in place: it builds on them."""
    app.state.login_attempts = login.attempt_counter()
    parts = (login, overview, people, events, deliveries, compose, types, brand, tenants)
    for part in (*parts, person_form, importing, topics, webhooks, hosts, toasts, admin, audit_log):
        app.include_router(part.router, prefix="/console", include_in_schema=False)
    answer_with_pages(app)
