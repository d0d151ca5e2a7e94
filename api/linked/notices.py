"""An event and its answer, as a linked page shows them."""

import re
from dataclasses import dataclass
from datetime import datetime
from typing import Self

from markupsafe import Markup

from api.actions.wording import words_or_name
from api.linked.guard import Visitor
from api.linked.times import ShownTime
from channels.wording.events import Button, asking, buttons_for
from config.settings import Settings
from models.events.receipts import Standing
from rules.clocks import Clock
from rules.content import Words
from rules.events import Event
from rules.preferences import TypeRules
from rules.snoozes import on_offer

# In HTML that Tocsin made, every `<` starts a tag.
_ALIGNED_CELL = re.compile(r'<(t[hd]) style="text-align: ?(\w+);?"')
_IMAGE = re.compile(r'<img\b[^>]*? alt="([^"]*)"[^>]*>')
_HEADING = re.compile(r"<(/?)h[1-6]")


@dataclass(frozen=True, slots=True)
class ShownEvent:
    words: Words
    url: str | None
    buttons: list[Button]
    links: list[Button]
    at: ShownTime
    deadline: ShownTime | None
    late: bool
    acted: ShownTime | None
    # The label of the button that was pressed.
    answer: str | None
    resolved: bool
    snoozed: ShownTime | None

    @property
    def asks(self) -> str:
        return f"email.{asking(self.buttons)}"

    @property
    def heading(self) -> Markup:
        return Markup(self.words.heading.line())

    def prose(self, heading_level: int) -> Markup:
        """Without what the page's policy would refuse: style attributes and images."""
        html = _ALIGNED_CELL.sub(r'<\1 class="\2"', self.words.prose.html())
        html = _HEADING.sub(rf"<\1h{heading_level}", _IMAGE.sub(r"\1", html))
        html = html.replace("<table", '<div class="table" tabindex="0"><table')
        return Markup(html.replace("</table>", "</table></div>"))

    @classmethod
    async def of(
        cls,
        event: Event,
        rules: TypeRules,
        standing: Standing,
        visitor: Visitor,
        settings: Settings,
        now: datetime,
    ) -> Self:
        user, default = visitor.user, settings.default_language
        zones = settings.language_zones
        zone = Clock.of(user, zones).zone
        snoozes = on_offer(event, rules, standing, user, zones, now, muted=standing.muted)
        words = await words_or_name(event, user, settings)
        buttons = buttons_for(event.spec, words, user.language, default, snoozes)

        def shown(at: datetime) -> ShownTime:
            return ShownTime.of(at, zone, visitor.language)

        return cls(
            words=words,
            url=event.url,
            buttons=[button for button in buttons if not button.url],
            links=[button for button in buttons if button.url],
            at=shown(event.starts_at),
            deadline=shown(event.deadline) if event.deadline else None,
            late=event.deadline is not None and (standing.acted_at or now) > event.deadline,
            acted=shown(standing.acted_at) if standing.acted_at else None,
            answer=next((button.label for button in buttons if button.id == standing.action), None),
            resolved=standing.acted_at is not None and standing.action not in event.spec.answers,
            snoozed=shown(standing.snoozed_until) if standing.snoozed_until else None,
        )
