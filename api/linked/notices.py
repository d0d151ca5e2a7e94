"""An event and its answer, as a linked page shows them."""

from dataclasses import dataclass
from datetime import datetime
from typing import Self

from api.actions.wording import words_or_name
from api.linked.guard import Visitor
from api.linked.times import ShownTime
from channels.wording.events import Button, buttons_for
from config.settings import Settings
from models.events.receipts import Standing
from rules.clocks import Clock
from rules.content import Words
from rules.events import Event


@dataclass(frozen=True, slots=True)
class ShownEvent:
    words: Words
    url: str | None
    buttons: list[Button]
    at: ShownTime
    deadline: ShownTime | None
    late: bool
    acted: ShownTime | None
    # The label of the button that was pressed.
    answer: str | None

    @classmethod
    async def of(
        cls, event: Event, standing: Standing, visitor: Visitor, settings: Settings, now: datetime
    ) -> Self:
        user, default = visitor.user, settings.default_language
        zone = Clock.of(user, settings.language_zones).zone
        buttons = buttons_for(event.spec, user.language, default)

        def shown(at: datetime) -> ShownTime:
            return ShownTime.of(at, zone, visitor.language)

        return cls(
            words=await words_or_name(event, user, settings),
            url=event.url,
            buttons=buttons,
            at=shown(event.starts_at),
            deadline=shown(event.deadline) if event.deadline else None,
            late=event.deadline is not None and (standing.acted_at or now) > event.deadline,
            acted=shown(standing.acted_at) if standing.acted_at else None,
            answer=next((button.label for button in buttons if button.id == standing.action), None),
        )
