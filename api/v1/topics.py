"""Topics: their names, who watches each, and who has muted it."""

from typing import Annotated

from fastapi import APIRouter

from api.actions import topics as actions
from api.auth import READ, SEND, Chooser, ReadUser, Within, WriteUser
from api.deps import ChangeUser, PathName, Read, Write
from api.paging import Limit, Page
from api.unknown_input import MAY_SAY_NOTHING
from models.people import topics
from models.people.topics import Subscriber, Topic, UserTopic
from rules.errors import Forbidden
from rules.fields import Name
from rules.origins import Place
from rules.topics import Membership, TopicFields

router = APIRouter(tags=["Topics"])


@router.get("/v1/topics", dependencies=[READ])
async def list_topics(db: Read, cursor: Name | None = None, limit: Limit = 100) -> Page[Topic]:
    """Each that has a name, a watcher or a mute, in the order of their ids."""
    return await actions.list_page(db, cursor, limit)


@router.put("/v1/topics/{topic}", status_code=204, dependencies=[SEND])
async def put_topic(topic: PathName, given: TopicFields, db: Write) -> None:
    """Gives it the name by which people know it. A topic works without one."""
    await topics.rename(db, topic, given.name)


@router.get("/v1/topics/{topic}", dependencies=[READ])
async def get_topic(topic: PathName, db: Read) -> Topic:
    """Its name, and how many watch it and have muted it."""
    return await topics.get(db, topic)


@router.delete("/v1/topics/{topic}", status_code=204, dependencies=[SEND])
async def delete_topic(topic: PathName, db: Write) -> None:
    """Removes its name, its watchers and its mutes. Its events stay."""
    await topics.delete(db, topic)


@router.get("/v1/topics/{topic}/users", dependencies=[READ])
async def list_subscribers(
    topic: PathName,
    db: Read,
    muted: bool | None = None,
    cursor: Name | None = None,
    limit: Limit = 100,
) -> Page[Subscriber]:
    """Its watchers, in the order of their ids. `muted=true` lists all who have muted it."""
    return await actions.subscribers(db, topic, cursor, limit, muted=muted)


@router.put("/v1/topics/{topic}/users/{user_id}", status_code=204)
async def subscribe(
    topic: PathName,
    user: WriteUser,
    tenant: Within,
    db: ChangeUser,
    origin: Chooser,
    given: Annotated[Membership | None, MAY_SAY_NOTHING] = None,
) -> None:
    """With no body, the user watches the topic, and a mute of theirs stays.

    `muted` alone changes the mute and nothing else. That is all that a user's token may send, and
    only for a topic of an event that the user got. A tenant bears only on the mute.
    """
    await actions.change(db, topic, user.id, given or Membership(), origin, tenant)


@router.delete("/v1/topics/{topic}/users/{user_id}", status_code=204, dependencies=[SEND])
async def unsubscribe(topic: PathName, user_id: PathName, db: Write) -> None:
    """Succeeds whether or not the user was watching. A mute of theirs stays."""
    await topics.set_watching(db, topic, user_id, watching=False)


@router.get("/v1/users/{user_id}/topics")
async def list_user_topics(
    user: ReadUser,
    tenant: Within,
    db: Read,
    asker: Chooser,
    muted: bool | None = None,
    cursor: Name | None = None,
    limit: Limit = 100,
) -> Page[UserTopic]:
    """Those that the user watches or has muted. Their own token lists only the muted ones."""
    # An application may sort people into topics that are not for them to see.
    if asker.place is Place.USER_TOKEN:
        if muted is False:
            raise Forbidden("a user token lists only the topics that are muted")
        muted = True
    return await actions.of_user(db, user.id, cursor, limit, tenant, muted=muted)
