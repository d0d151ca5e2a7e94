"""The short form of the link that answers a notice, for a channel on which length costs money."""

from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Depends, Request
from fastapi.responses import RedirectResponse

from api.deps import App
from api.linked.guard import DeadEnd, browser_language
from api.linked.look import read_brand
from api.pages import STRICT_POLICY, page_headers
from models.delivery import bounces
from models.people import users
from models.tenants import tenants
from rules.errors import Unauthorized
from rules.tenants import handle_in
from rules.tokens import SHORT_LENGTH, id_in_short

router = APIRouter(include_in_schema=False)


async def long_link(request: Request, app: App) -> str:
    """The link lasts as long as its message is kept, and the address is its reader's."""
    language = browser_language(request, app)
    # Some apps add to the query of a link that they open.
    token = request.url.query[:SHORT_LENGTH]
    async with app.database.connect() as db:
        await read_brand(request, db)
        with suppress(Unauthorized):
            sent = await bounces.by_id(db, id_in_short(token))
            user = await users.find(db, sent.user_id) if sent else None
            if sent and sent.notification_id and user and await bounces.is_still_theirs(db, sent):
                tenant = (await tenants.of_rows(db, [sent.tenant])).get(sent.tenant)
                app.tokens.check_short(token, handle := handle_in(tenant, user.link_handle))
                return app.links.confirm(handle, sent.notification_id, sent.channel)
    raise DeadEnd(403, "bad_link", language)


@router.api_route("/a", methods=["GET", "HEAD"])
async def follow_short_link(link: Annotated[str, Depends(long_link)]) -> RedirectResponse:
    return RedirectResponse(link, 303, page_headers(STRICT_POLICY))
