"""Serves `/NAME.js` for a channel that has a script for the application to load."""

from functools import cache

from fastapi import APIRouter, Response

from api.deps import App
from rules.errors import NotFound

SCRIPT_HEADERS = {
    "Cache-Control": "public, max-age=300",
    "X-Content-Type-Options": "nosniff",
    # It holds no secret, and a page or worker needs these to load it as a module or under COEP.
    "Access-Control-Allow-Origin": "*",
    "Cross-Origin-Resource-Policy": "cross-origin",
}


@cache
def router_for(name: str) -> APIRouter:
    router = APIRouter(include_in_schema=False)

    @router.api_route(f"/{name}.js", methods=["GET", "HEAD"])
    async def get_channel_script(app: App) -> Response:
        if (channel := app.channels.set_up.get(name)) is None:
            raise NotFound("no channel with this name is set up")
        return Response(channel.script(), headers=SCRIPT_HEADERS, media_type="text/javascript")

    return router
