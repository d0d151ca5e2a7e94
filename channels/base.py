"""What a channel is: the little that the engine cannot do for it. docs/channels.md shows one."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import httpx

from channels.callbacks import Callback, Hear
from channels.letters import Letter, Notice
from channels.links import SignedLinks
from channels.plugins import Guarded, setting_secrets
from channels.sending import DEFAULT_TIMEOUT, Change, Content, Message, Provider
from channels.wording import say
from channels.wording.events import asking
from channels.wording.times import moment
from config.settings import Settings
from rules.errors import Invalid, NotFound, Unavailable
from rules.zones import zone_of

MAX_ADDRESS = 2048


async def _keep_nothing(name: str, make: Callable[[], str]) -> str:
    raise Unavailable("there is no database here to keep a secret in")


@dataclass(frozen=True, slots=True)
class Setup:
    """What a channel is made with."""

    environment: Mapping[str, str]
    http: httpx.AsyncClient
    # For Standard Webhooks. During a change of secret it is several, parted by spaces.
    signing_secret: str
    settings: Settings
    links: SignedLinks
    # Gives the secret of this name, which the first caller makes. It is stored encrypted.
    keep: Callable[[str, Callable[[], str]], Awaitable[str]] = _keep_nothing


@dataclass(frozen=True, slots=True)
class Subscription:
    """One of a person's browsers or phones, which has asked for a channel's messages."""

    # What makes it the same as another. It has one user at a time.
    identity: str
    # What a list of them shows.
    label: str
    # JSON values for `send`. They are stored encrypted, and never shown.
    details: dict[str, Any] = field(repr=False)


class Channel:
    """A way to a person through a provider. Only `name`, `setting` and `send` must be given."""

    name: str
    # The environment variable that sets it up. Its value is `self.url`.
    setting: str
    # If not, it is set up everywhere, and keeps out of sight until the installation uses it.
    needs_setting: bool = True
    # Further variables that it reads from `setup.environment`, and whose values are secret.
    secret_settings: tuple[str, ...] = ()
    # And those whose values are not.
    plain_settings: tuple[str, ...] = ()
    # What the preferences page calls it, as text or by language. By default, its name.
    label: str | Mapping[str, str] = ""
    # If not, someone with no address on it is sent to by their user id.
    needs_address: bool = True
    # Whether events can wait to go together: in a digest, or in a group's window.
    gathers: bool = False
    # If so, each message has its event's files as `attachments`.
    takes_attachments: bool = False
    # What the provider bills by, such as "segment", and how many may go in one day of UTC.
    unit: str = ""
    daily_cap: int | None = None
    # How soon its provider wants the answer to a callback. The recording may then end later.
    reply_seconds: float | None = None

    # For the API's reference: something that `clean_subscription` takes.
    sample_subscription: Mapping[str, Any] = {}
    # Its name in `setup.keep` for the key that people subscribe to. An operator can replace that.
    kept_key: str = ""

    rate: float | None = None
    idempotent: bool = False
    timeout: float = DEFAULT_TIMEOUT

    def __init__(self, setup: Setup) -> None:
        """Connect to nothing here. Raise any exception to refuse the setting."""
        self.setup = setup
        self.url = setup.environment.get(self.setting, "").strip()

    @property
    def is_set_up(self) -> bool:
        return bool(self.url) or not self.needs_setting

    @property
    def is_unasked(self) -> bool:
        return not (self.needs_setting or self.url)

    def clean_address(self, text: str) -> str:
        """As it is stored. Raise ValueError, with a sentence that says what is wrong."""
        address = text.strip()
        if not (0 < len(address) <= MAX_ADDRESS and address.isprintable()):
            raise Invalid(f"it must be one line of 1 to {MAX_ADDRESS:,} characters")
        return address

    def check_options(self, options: Mapping[str, Any]) -> None:
        """Of a type, under `channels`. Raise ValueError, with a sentence."""
        raise Invalid(f"the {self.name} channel takes no options")

    def write(self, letter: Letter) -> Content:
        """Plain text with its links. It runs in the event loop, so it must not wait.

        Raise DoesNotFit for a message that the channel cannot carry.
        """
        title, body = self.words(letter)
        lines: list[str | None] = [title, body]
        for notice in letter.notices[:1]:
            links = (f"{button.label}: {button.url}" for button in notice.buttons if button.url)
            lines += [notice.url, *links, self._confirm_by(notice, letter), notice.answer_url]
        return Content(title, "\n".join(filter(None, lines)))

    def words(self, letter: Letter) -> tuple[str, str]:
        """The title and body to show, also for a reminder and for a test, which has no event."""
        language = letter.language
        if not letter.notices:
            brand = letter.brand.name
            return say(language, "trial.title", brand=brand), say(language, "trial.body")
        notice = letter.notices[0]
        title = notice.title or say(language, "email.untitled")
        if notice.reminder:
            title = say(language, "email.reminder", title=title)
        return title, notice.body

    def _confirm_by(self, notice: Notice, letter: Letter) -> str | None:
        if not (notice.answer_url and notice.deadline):
            return None
        user = letter.user
        zone = zone_of(user.time_zone, user.language, self.setup.settings.language_zones)
        deadline = moment(notice.deadline.astimezone(zone), letter.language)
        return say(letter.language, f"email.{asking(notice.buttons)}_by", deadline=deadline)

    def send(self, message: Message) -> Any:
        """One attempt, async or plain. Return the provider's id or None, or raise SendError."""
        raise NotImplementedError

    def callback(self, request: Callback) -> Any:
        """Async or plain. Raise Unauthorized, or return a list of Report, Press and Reply."""
        raise NotFound(f"the {self.name} channel takes no callbacks")

    @property
    def callback_url(self) -> str:
        return f"{self.setup.settings.public_url}/v1/channels/{self.name}/callback"

    def does(self, method: str) -> bool:
        """Whether it has one of the methods below of its own. Tocsin calls no other."""
        return has_own(type(self), method)

    def clean_subscription(self, given: dict[str, Any]) -> Subscription:
        """For a channel that people subscribe to, in place of having an address.

        Each subscription gets a message of its own. Raise ValueError, with a sentence.
        """
        raise NotImplementedError

    async def public_key(self) -> str:
        """What a browser needs in order to subscribe. It is listed with a user's subscriptions."""
        raise NotImplementedError

    def script(self) -> str:
        """JavaScript to serve as `/NAME.js`. The allowed sites may then call the callback."""
        raise NotImplementedError

    def find_address(self, email: str) -> Any:
        """Async or plain. The address of whoever has this email, or None. Or raise SendError."""
        raise NotImplementedError

    def amend(self, message: Message, provider_id: str, change: Change) -> Any:
        """Async or plain. Changes or removes a message that was sent, or raises SendError."""
        raise NotImplementedError

    async def listen(self, hear: Hear) -> None:
        """For callbacks that come over a connection. Each API process runs it, until cancelled."""
        raise NotImplementedError

    def check(self) -> Any:
        """Async or plain, for `tocsin doctor`. Return what it has found to work, or raise."""
        raise NotImplementedError

    def providers(self) -> dict[str, Provider]:
        """By name, in the order in which they are tried. Called once, if it is set up."""
        secrets = self.secrets_in(self.setup.environment)
        return {self.name: Guarded(self, f"{self.name} channel", secrets)}

    @classmethod
    def secrets_in(cls, environment: Mapping[str, str]) -> tuple[str, ...]:
        """What is taken out of logs and errors."""
        values = (environment.get(name, "") for name in (cls.setting, *cls.secret_settings))
        return tuple(secret for value in values for secret in setting_secrets(value))


def has_own(kind: type[Channel], method: str) -> bool:
    return getattr(kind, method) is not getattr(Channel, method)
