"""Topics, as an application, an operator or a user's own token may see and change them."""

from api.paging import Page, split_page
from models.db import Db
from models.people import topics
from models.people.topics import Subscriber, Topic, UserTopic
from rules.errors import Forbidden, Invalid
from rules.origins import Origin, Place
from rules.topics import Membership


async def list_page(db: Db, cursor: str | None, limit: int) -> Page[Topic]:
    ids, next_ = split_page(await topics.ids(db, cursor, limit + 1), limit, str)
    return Page(items=await topics.load(db, list(ids)), next=next_)


async def subscribers(
    db: Db, topic: str, cursor: str | None, limit: int, *, muted: bool | None = None
) -> Page[Subscriber]:
    found = await topics.subscribers(db, topic, cursor, limit + 1, muted=muted)
    rows, next_ = split_page(found, limit, lambda person: person.id)
    return Page(items=list(rows), next=next_)


async def of_user(
    db: Db,
    user_id: str,
    cursor: str | None,
    limit: int,
    tenant: str | None = None,
    *,
    muted: bool | None = None,
) -> Page[UserTopic]:
    found = await topics.of_user(db, user_id, cursor, limit + 1, tenant, muted=muted)
    rows, next_ = split_page(found, limit, lambda topic: topic.id)
    return Page(items=list(rows), next=next_)


async def change(
    db: Db, topic: str, user_id: str, given: Membership, origin: Origin, tenant: str | None = None
) -> None:
    watching = given.watching if given.model_fields_set else True
    if origin.place is Place.USER_TOKEN:
        if watching is not None:
            raise Forbidden("a user token can only mute and unmute: send `muted` alone")
        if not await topics.is_known_to(db, topic, user_id, tenant):
            raise Forbidden("a user token can mute only a topic of an event that its user got")
    if tenant and given.muted is None:
        raise Invalid(
            "only a mute can be one tenant's. A topic's watchers are the same in every tenant,"
            " so give each tenant topics of its own",
            "tenant",
        )
    if watching is not None:
        await topics.set_watching(db, topic, user_id, watching=watching)
    if given.muted is not None:
        await topics.set_muted(db, topic, user_id, origin, tenant, muted=given.muted)
