"""An operator's changes to a topic, each noted in the audit log."""

from collections.abc import Sequence

from api.actions import topics as actions
from api.actions.audit import Auditor
from models.db import Db
from models.people import lookup, topics
from rules.errors import Invalid
from rules.origins import Origin
from rules.topics import Membership, TopicFields

MAX_TYPED = 200

_DONE = {
    ("watching", True): ("topic.joined", "Subscribed {} to"),
    ("watching", False): ("topic.left", "Removed {} from"),
    ("muted", True): ("topic.muted", "For {}, muted"),
    ("muted", False): ("topic.unmuted", "For {}, unmuted"),
}


async def users_meant(db: Db, typed: Sequence[str], field: str) -> list[str]:
    """The ids for these ids or addresses. One that means nobody, or several, refuses them all."""
    if len(typed) > MAX_TYPED:
        raise Invalid(f"name at most {MAX_TYPED} people, or import a file of them", field)
    ids, refused = [], dict[str, list[str]]()
    for name in dict.fromkeys(typed):
        try:
            ids.append(await lookup.user_called(db, name))
        except Invalid as error:
            refused.setdefault(error.detail, []).append(f"“{name[:80]}”")
    if refused:
        causes = (f"{', '.join(names)}: {cause}" for cause, names in refused.items())
        raise Invalid(". ".join(causes), field)
    return ids


async def rename(db: Db, topic: str, given: TopicFields, audit: Auditor) -> None:
    [was] = await topics.load(db, [topic])
    if was.name != given.name:
        await topics.rename(db, topic, given.name)
        await audit("topic.named", f"Changed the name of the topic {topic}", topic)


async def change(
    db: Db, topic: str, user_ids: Sequence[str], given: Membership, origin: Origin, audit: Auditor
) -> int:
    """Returns for how many of them anything changed."""
    wanted, changed = given.model_dump(exclude_unset=True), 0
    standing = await topics.as_they_stand(db, [(topic, user_id) for user_id in user_ids])
    for (_, user_id), was in sorted(standing.items()):
        if news := [(name, to) for name, to in wanted.items() if getattr(was, name) != to]:
            await actions.change(db, topic, user_id, given, origin)
            changed += 1
        for action, words in map(_DONE.__getitem__, news):
            await audit(action, f"{words.format(user_id)} the topic {topic}", topic)
    return changed


async def delete(db: Db, topic: str, audit: Auditor) -> None:
    await topics.delete(db, topic)
    await audit("topic.deleted", f"Deleted the topic {topic}", topic)
