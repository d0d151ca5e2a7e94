"""What an event says on a page, which is what it says in the inbox."""

from activities.turns import turns
from rules.content import ALONE, Defaults, Group, Reader, Words, words_for
from rules.errors import Invalid
from rules.events import Event
from rules.types import BuiltIn


async def words_or_none(
    event: Event, reader: Reader, defaults: Defaults, group: Group = ALONE
) -> Words | None:
    """None if the template fails. A slow one waits for its turn, so hold no connection."""
    try:
        async with turns.take(frozenset({event.type})):
            return words_for(event, reader, defaults, BuiltIn.INBOX, group)
    except Invalid:
        return None


async def words_or_name(
    event: Event, reader: Reader, defaults: Defaults, group: Group = ALONE
) -> Words:
    """A template that fails for this reader still leaves them the link and the buttons."""
    words = await words_or_none(event, reader, defaults, group)
    default = defaults.default_language
    return words or Words.plain(event.spec.name_in(reader.language, default, event.type))
