"""What methods return. Statuses and reasons are plain strings, since a server may add more."""

from dataclasses import dataclass, field
from datetime import date, datetime, time
from typing import Any


@dataclass(frozen=True)
class FieldError:
    field: str
    detail: str


@dataclass(frozen=True)
class Problem:
    title: str
    status: int
    detail: str
    errors: list[FieldError] = field(default_factory=list)


@dataclass(frozen=True)
class Accepted:
    id: str
    workflow_url: str
    warnings: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class AttachedFile:
    filename: str
    content_type: str
    size: int


@dataclass(frozen=True)
class Notification:
    id: str
    workflow_url: str
    type: str
    data: dict[str, Any]
    url: str | None
    actor: str | None
    topic: str | None
    group: str | None
    created_at: datetime
    send_at: datetime
    deadline: datetime | None
    withdrawn_at: datetime | None
    routing: bool
    counts: dict[str, dict[str, int]]
    expires_at: datetime | None = None
    reply_to: str | None = None
    headers: dict[str, str] | None = None
    attachments: list[AttachedFile] = field(default_factory=list)
    #: If so, its data, URL, headers and files are blank.
    transactional: bool = False
    topics: list[str] = field(default_factory=list)
    state: str = ""
    tenant: str | None = None


@dataclass(frozen=True)
class EventSummary:
    id: str
    workflow_url: str
    type: str
    data: dict[str, Any]
    url: str | None
    actor: str | None
    topic: str | None
    topics: list[str]
    group: str | None
    created_at: datetime
    send_at: datetime
    deadline: datetime | None
    expires_at: datetime | None
    transactional: bool
    withdrawn_at: datetime | None
    state: str
    tenant: str | None = None


@dataclass(frozen=True)
class Decision:
    at: datetime
    user: str | None
    channel: str | None
    event: str
    reason: str | None
    explanation: str | None
    detail: str | None


@dataclass(frozen=True)
class Prospect:
    at: datetime
    channel: str | None
    event: str
    reason: str | None
    explanation: str | None
    count: int
    users: list[str]


@dataclass(frozen=True)
class Cost:
    channel: str
    messages: int
    units: int
    unit: str
    left_today: int | None


@dataclass(frozen=True)
class DryRun:
    recipients: int
    reached: int
    complete: bool
    starts_at: datetime
    decisions: list[Prospect]
    costs: list[Cost]
    warnings: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Story:
    notification_id: str
    type: str
    created_at: datetime
    workflow_url: str
    decisions: list[Decision]
    tenant: str | None = None


@dataclass(frozen=True)
class Totals:
    acted: int
    seen: int
    emailed: int
    sent: int
    not_reached: int


@dataclass(frozen=True)
class Coverage:
    totals: Totals
    routing: bool
    deadline: datetime | None
    withdrawn_at: datetime | None
    answers: dict[str, int] = field(default_factory=dict)
    snoozed: int = 0


@dataclass(frozen=True)
class Obstacle:
    channel: str | None
    state: str
    reason: str
    explanation: str


@dataclass(frozen=True)
class Recipient:
    user: str
    name: str | None
    email: str | None
    status: str
    emailed_at: datetime | None
    sent_at: datetime | None
    seen_at: datetime | None
    acted_at: datetime | None
    action: str | None
    reasons: list[Obstacle]
    snoozes: int = 0
    snoozed_until: datetime | None = None


@dataclass(frozen=True)
class QuietHours:
    start: time
    end: time


@dataclass(frozen=True)
class User:
    id: str
    email: str | None
    name: str | None
    language: str | None
    time_zone: str | None
    quiet_hours: QuietHours | None
    addresses: dict[str, str]
    data: dict[str, Any]
    avatar_url: str | None = None


@dataclass(frozen=True)
class Guest:
    id: str
    notification_id: str | None
    email: str
    name: str | None


@dataclass(frozen=True)
class Subscriber:
    id: str
    watching: bool = True
    muted: bool = False


@dataclass(frozen=True)
class Topic:
    id: str
    name: str | None
    watchers: int
    mutes: int


@dataclass(frozen=True)
class UserTopic:
    id: str
    name: str | None
    watching: bool
    muted: bool


@dataclass(frozen=True)
class UserToken:
    token: str = field(repr=False)
    expires_at: datetime


@dataclass(frozen=True)
class BadRow:
    line: int
    field: str | None
    detail: str


@dataclass(frozen=True)
class Column:
    heading: str
    field: str | None
    note: str | None


@dataclass(frozen=True)
class NewUser:
    line: int
    id: str
    email: str | None
    name: str | None
    language: str | None
    time_zone: str | None


@dataclass(frozen=True)
class ChangedValue:
    line: int
    id: str
    field: str
    before: str | None
    after: str | None


@dataclass(frozen=True)
class ChangedField:
    field: str
    changed: int
    cleared: int


@dataclass(frozen=True)
class ImportChanges:
    changed: int
    unchanged: int
    fields: list[ChangedField]
    first_changed: list[ChangedValue]
    first_new: list[NewUser]


@dataclass(frozen=True)
class Imported:
    imported: int
    created: int
    updated: int
    failed: int
    errors: list[BadRow]
    ignored_columns: list[str]
    columns: list[Column]
    keyed_by: str
    notes: list[str]
    dry_run: bool
    changes: ImportChanges | None


@dataclass(frozen=True)
class Policy:
    enabled: bool
    email_enabled: bool
    default_mode: str | None
    locked: bool


@dataclass(frozen=True)
class _Tagged:
    #: What `if_match` takes. An item of a list has none.
    etag: str | None = field(default=None, kw_only=True, compare=False, repr=False)


@dataclass(frozen=True)
class NotificationType(_Tagged):
    key: str
    name: Any
    templates: dict[str, dict[str, Any]]
    email: bool
    inbox: bool
    default_mode: str
    mandatory: bool
    urgent: bool
    access_url: str | None
    route: list[dict[str, Any]] | None
    actions: list[dict[str, Any]]
    acknowledge: dict[str, Any] | None
    group_window: str | None
    policy: Policy
    format: str = "text"
    layout: str | None = None
    transactional: bool = False
    max_snoozes: int | None = None
    sample: dict[str, Any] | None = None
    public_data: list[str] = field(default_factory=list)
    channels: dict[str, dict[str, Any]] = field(default_factory=dict)
    category: Any = None
    description: Any = None
    listed: bool = True
    offer_mute: bool = False


@dataclass(frozen=True)
class Brand(_Tagged):
    name: str
    logo_url: str | None
    color: str
    #: One text, one for each language, or None.
    footer: Any
    from_: str | None
    reply_to: str | None


@dataclass(frozen=True)
class TenantBrand:
    """As it was set. Where a field is None, the installation's serves."""

    name: str | None
    logo_url: str | None
    color: str | None
    footer: Any
    from_: str | None
    reply_to: str | None


@dataclass(frozen=True)
class Tenant(_Tagged):
    id: str
    name: str | None
    brand: TenantBrand
    layout: str | None


@dataclass(frozen=True)
class Layout(_Tagged):
    key: str
    html: str | None
    mjml: str | None


@dataclass(frozen=True)
class Preference:
    type: str
    name: str
    email_mode: str
    inbox: bool
    toast: bool
    channels: list[str]
    locked: bool
    #: Whether each of the server's other channels is on, by its name.
    switches: dict[str, bool] = field(default_factory=dict)
    category: str | None = None
    description: str | None = None
    listed: bool = True
    #: While all optional email is off, the mode that turning it on brings back.
    paused_email_mode: str | None = None


@dataclass(frozen=True)
class Button:
    id: str
    label: str
    style: str
    url: str | None = None


@dataclass(frozen=True)
class Actor:
    name: str | None
    avatar_url: str | None


@dataclass(frozen=True)
class InboxItem:
    id: str
    notification_id: str
    type: str
    title: str
    body: str
    url: str | None
    created_at: datetime
    read_at: datetime | None
    count: int
    actions: list[Button]
    action: str | None
    acted_at: datetime | None
    deadline: datetime | None
    unavailable: bool
    title_html: str = ""
    body_html: str = ""
    language: str = ""
    direction: str = "ltr"
    snoozed_until: datetime | None = None
    archived_at: datetime | None = None
    actor: Actor | None = None
    data: dict[str, Any] = field(default_factory=dict)
    #: The topic that it offers to mute.
    topic: UserTopic | None = None
    tenant: str | None = None


@dataclass(frozen=True)
class Inbox:
    items: list[InboxItem]
    next: str | None
    unread: int
    language: str
    time_zone: str = "UTC"


@dataclass(frozen=True)
class Digest:
    key: str
    user: str
    mode: str
    due_at: datetime
    count: int
    tenant: str | None = None


@dataclass(frozen=True)
class Period:
    key_date: date
    starts_at: datetime
    ends_at: datetime


@dataclass(frozen=True)
class Delivery:
    id: str
    key: str
    user: str
    notification_id: str | None
    channel: str
    mode: str
    status: str
    attempts: int
    next_attempt_at: datetime | None
    resume_until: datetime | None
    reason: str | None
    error: str | None
    provider: str
    provider_id: str | None
    created_at: datetime
    sent_at: datetime | None
    bounced_at: datetime | None
    tenant: str | None = None


@dataclass(frozen=True)
class Channel:
    name: str
    label: str


@dataclass(frozen=True)
class PushSubscription:
    id: str
    label: str
    created_at: datetime


@dataclass(frozen=True)
class PushSubscriptions:
    items: list[PushSubscription]
    public_key: str | None
    tenant: str | None = None


@dataclass(frozen=True)
class Provider:
    name: str
    channel: str
    held_since: datetime | None
    probe_at: datetime | None
    paused_until: datetime | None
    error: str | None


@dataclass(frozen=True)
class Suppression:
    address: str
    channel: str
    reason: str
    explanation: str | None
    delivery_id: str | None
    created_at: datetime


@dataclass(frozen=True)
class Host:
    id: int
    hardware_uuid: str
    hostname: str
    platform: str
    owner: str | None
    scripts_enabled: bool
    seen_at: datetime
    hardware_serial: str = ""
    owner_by_hand: bool = False
    agent: str | None = None
    conflict: str | None = None
    no_toasts_reason: str | None = None
    source: str = "enrolled"
    fleet_id: int | None = None


@dataclass(frozen=True)
class OwnersImported:
    matched: int
    changed: int
    failed: int
    errors: list[BadRow]
    ignored_columns: list[str]
    notes: list[str]


@dataclass(frozen=True)
class FleetSynced:
    hosts: int
    added: int
    removed: int
    without_owner: int
    users_created: int


@dataclass(frozen=True)
class Activity:
    id: int
    created_at: datetime
    kind: str
    notification_uuid: str
    execution_id: str | None
    text: str


@dataclass(frozen=True)
class ToastAccepted:
    uuid: str
    workflow_url: str


@dataclass(frozen=True)
class Toast:
    uuid: str
    workflow_url: str
    id: int
    host_id: int
    kind: str
    payload: dict[str, Any]
    status: str
    attempt_count: int
    next_attempt_at: datetime | None
    execution_id: str | None
    last_exit_code: int | None
    last_reason: str | None
    displayed_at: datetime | None
    acted_at: datetime | None
    action: str | None
    expires_at: datetime | None
    created_at: datetime
    updated_at: datetime
    state: dict[str, Any]
    item_statuses: dict[str, str]
    notification_id: str | None
