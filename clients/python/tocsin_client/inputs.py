"""What methods take. A key that is left out is not sent, and None is sent as null."""

from collections.abc import Mapping, Sequence, Set
from datetime import datetime, time, timedelta
from os import PathLike
from typing import Any, Literal, NotRequired, Required, TypedDict
from uuid import UUID

#: The application's own id. An integer means its digits.
TenantId = str | int
UserId = str | int
Id = str | UUID
EmailMode = Literal["none", "immediate", "daily", "weekly"]
#: A string is an ISO 8601 duration, such as "PT30M".
Wait = timedelta | str
#: One text, or one for each language.
Label = str | Mapping[str, str]


class InlineRecipient(TypedDict, total=False):
    """Profile fields are saved to the user. Only a transactional type needs no `id`."""

    id: UserId | None
    email: str | None
    name: str | None
    language: str | None
    time_zone: str | None
    data: Mapping[str, Any] | None


class NewAttachment(TypedDict):
    filename: str
    content: bytes | PathLike[str]
    content_type: NotRequired[str | None]


#: A file's path, or its name with its content.
File = str | PathLike[str] | NewAttachment


class EventDetails(TypedDict, total=False):
    tenant: TenantId | None
    topic: str | None
    topics: Sequence[str] | None
    exclude: Sequence[UserId] | Set[UserId] | None
    data: Mapping[str, Any]
    url: str | None
    actor: UserId | None
    group: str | None
    send_at: datetime | None
    deadline: datetime | None
    expires_at: datetime | None
    reply_to: str | None
    headers: Mapping[str, str] | None
    attachments: File | Sequence[File] | None


class QuietHours(TypedDict):
    start: time | str
    end: time | str


class Profile(TypedDict, total=False):
    email: str | None
    name: str | None
    avatar_url: str | None
    language: str | None
    time_zone: str | None
    quiet_hours: QuietHours | None
    addresses: Mapping[str, str | None] | None
    data: Mapping[str, Any] | None


class Choice(TypedDict, total=False):
    email_mode: EmailMode | None
    inbox: bool | None
    toast: bool | None


class BrandFields(TypedDict, total=False):
    name: str | None
    logo_url: str | None
    color: str | None
    footer: Label | None
    from_: str | None
    reply_to: str | None


class TenantFields(TypedDict, total=False):
    name: str | None
    brand: BrandFields | None
    layout: str | None


class LayoutFields(TypedDict, total=False):
    html: str | None
    mjml: str | None


class Variant(TypedDict, total=False):
    """What differs on one channel. Only email takes the last three."""

    title: str | None
    body: str | None
    subject: str | None
    button: str | None
    html: str | None


class Template(TypedDict):
    title: str
    body: NotRequired[str]
    subject: NotRequired[str | None]
    button: NotRequired[str | None]
    channels: NotRequired[Mapping[str, Variant] | None]


class RouteStep(TypedDict, total=False):
    channel: Required[str]
    after: Wait
    unless: Literal["seen", "acted"] | None


class Action(TypedDict):
    id: str
    label: Label
    style: NotRequired[Literal["primary", "secondary"]]
    snooze: NotRequired[Wait | None]
    url: NotRequired[str | None]


class Acknowledge(TypedDict, total=False):
    within: Wait | None
    remind_every: Wait | None


class TypeSpec(TypedDict, total=False):
    templates: Required[Mapping[str, Template]]
    name: Label | None
    category: Label | None
    description: Label | None
    listed: bool
    offer_mute: bool
    format: Literal["text", "markdown"]
    layout: str | None
    transactional: bool
    email: bool
    inbox: bool
    default_mode: EmailMode
    mandatory: bool
    urgent: bool
    access_url: str | None
    route: Sequence[RouteStep] | None
    channels: Mapping[str, Mapping[str, bool | int | str]]
    actions: Sequence[Action]
    max_snoozes: int | None
    acknowledge: Acknowledge | bool | None
    group_window: Wait | None
    public_data: Sequence[str]
    sample: Mapping[str, Any] | None


class Policy(TypedDict, total=False):
    enabled: bool
    email_enabled: bool
    default_mode: EmailMode | None
    locked: bool


class RetryFilter(TypedDict, total=False):
    tenant: TenantId | None
    user: UserId | None
    notification_id: Id | None
    since: datetime | None


class HostChange(TypedDict, total=False):
    owner: UserId | None
    scripts_enabled: bool


class Redispatch(TypedDict, total=False):
    payload: Mapping[str, Any] | None
    expires_at: datetime | None
