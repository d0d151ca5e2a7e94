"""Users, events, the inbox and email."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "api_keys",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("digest", sa.LargeBinary(), nullable=False),
        sa.Column("prefix", sa.String(), nullable=False),
        sa.Column("scopes", sa.ARRAY(sa.Text()), server_default=sa.text("'{}'"), nullable=False),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.Column("revoked_at", sa.DateTime(timezone=True)),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("digest"),
    )
    op.create_table(
        "deliveries",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("key", sa.Text(collation="C"), nullable=False),
        sa.Column("user_id", sa.Text(collation="C"), nullable=False),
        sa.Column("notification_id", sa.Uuid()),
        sa.Column("mode", sa.String(), nullable=False),
        sa.Column("status", sa.String(), server_default=sa.text("'pending'"), nullable=False),
        sa.Column("attempts", sa.Integer(), server_default=sa.text("0"), nullable=False),
        sa.Column("reason", sa.String()),
        sa.Column("error", sa.String()),
        sa.Column("by_hand", sa.Boolean(), server_default=sa.text("false"), nullable=False),
        sa.Column("open_group", sa.String()),
        sa.Column("runner", sa.String()),
        sa.Column("runner_id", sa.Uuid()),
        sa.Column("next_attempt_at", sa.DateTime(timezone=True)),
        sa.Column("claim", sa.Uuid()),
        sa.Column("leased_until", sa.DateTime(timezone=True)),
        sa.Column("provider", sa.String(), server_default=sa.text("'primary'"), nullable=False),
        sa.Column("provider_id", sa.String()),
        sa.Column("maybe_accepted", sa.Boolean(), server_default=sa.text("false"), nullable=False),
        sa.Column("resume_until", sa.DateTime(timezone=True)),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("sent_at", sa.DateTime(timezone=True)),
        sa.Column("bounced_at", sa.DateTime(timezone=True)),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("key"),
    )
    op.create_index(
        "deliveries_by_provider_id",
        "deliveries",
        ["provider_id"],
        postgresql_where=sa.text("provider_id IS NOT NULL"),
    )
    op.create_index("deliveries_by_status", "deliveries", ["status", "id"])
    op.create_index("deliveries_by_user", "deliveries", ["user_id", "id"])
    op.create_index(
        "deliveries_due",
        "deliveries",
        ["runner_id", "next_attempt_at"],
        postgresql_where=sa.text("runner_id IS NOT NULL"),
    )
    op.create_index(
        "deliveries_open_group",
        "deliveries",
        ["user_id", "open_group"],
        unique=True,
        postgresql_where=sa.text("open_group IS NOT NULL"),
    )
    op.create_index(
        "deliveries_unsent_by_user",
        "deliveries",
        ["user_id", "status", "id"],
        postgresql_where=sa.text("status IN ('failed', 'skipped')"),
    )
    op.create_table(
        "digests",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("user_id", sa.Text(collation="C"), nullable=False),
        sa.Column("mode", sa.String(), nullable=False),
        sa.Column("key_date", sa.Date(), nullable=False),
        sa.Column("due_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("send_now", sa.Boolean(), server_default=sa.text("false"), nullable=False),
        sa.Column("claimed_at", sa.DateTime(timezone=True)),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("key"),
    )
    op.create_index("digests_by_user", "digests", ["user_id"])
    op.create_index(
        "digests_waiting", "digests", ["due_at"], postgresql_where=sa.text("claimed_at IS NULL")
    )
    op.create_table(
        "email_items",
        sa.Column("notification_id", sa.Uuid(), nullable=False),
        sa.Column("user_id", sa.Text(collation="C"), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("unless", sa.String()),
        sa.Column("reminder", sa.Boolean(), nullable=False),
        sa.Column("digest_id", sa.Uuid()),
        sa.Column("delivery_id", sa.Uuid()),
        sa.Column("dropped", sa.String()),
        sa.Column("replanned", sa.Boolean(), server_default=sa.text("false"), nullable=False),
        sa.PrimaryKeyConstraint("notification_id", "user_id", "number"),
    )
    op.create_index(
        "email_items_by_delivery",
        "email_items",
        ["delivery_id"],
        postgresql_where=sa.text("delivery_id IS NOT NULL"),
    )
    op.create_index(
        "email_items_by_digest",
        "email_items",
        ["digest_id"],
        postgresql_where=sa.text("digest_id IS NOT NULL"),
    )
    op.create_table(
        "erasures",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column(
            "at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False
        ),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "messages",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("idempotency_key", sa.String(), nullable=False),
        sa.Column("sender", sa.String(), nullable=False),
        sa.Column("recipient", sa.String(), nullable=False),
        sa.Column("subject", sa.String(), nullable=False),
        sa.Column("html", sa.String(), nullable=False),
        sa.Column("text", sa.String(), nullable=False),
        sa.Column("headers", sa.JSON(), nullable=False),
        sa.Column("date", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "providers",
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("failing", sa.ARRAY(sa.Uuid()), server_default=sa.text("'{}'"), nullable=False),
        sa.Column("error", sa.String()),
        sa.Column("held_since", sa.DateTime(timezone=True)),
        sa.Column("probe_at", sa.DateTime(timezone=True)),
        sa.Column("paused_until", sa.DateTime(timezone=True)),
        sa.Column("next_slot_at", sa.DateTime(timezone=True)),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_table(
        "receipts",
        sa.Column("notification_id", sa.Uuid(), nullable=False),
        sa.Column("user_id", sa.Text(collation="C"), nullable=False),
        sa.Column("left_out", sa.String()),
        sa.Column("next_step", sa.Integer(), server_default=sa.text("0"), nullable=False),
        sa.Column("item_id", sa.Uuid()),
        sa.Column("inbox_at", sa.DateTime(timezone=True)),
        sa.Column("denied", sa.Boolean(), server_default=sa.text("false"), nullable=False),
        sa.Column("read_at", sa.DateTime(timezone=True)),
        sa.Column("archived_at", sa.DateTime(timezone=True)),
        sa.Column("seen_at", sa.DateTime(timezone=True)),
        sa.Column("acted_at", sa.DateTime(timezone=True)),
        sa.Column("action", sa.String()),
        sa.PrimaryKeyConstraint("notification_id", "user_id"),
    )
    op.create_index(
        "receipts_by_item",
        "receipts",
        ["item_id", "inbox_at"],
        postgresql_where=sa.text("item_id IS NOT NULL"),
    )
    op.create_index("receipts_by_user", "receipts", ["user_id", "inbox_at", "notification_id"])
    op.create_index(
        "receipts_unread",
        "receipts",
        ["user_id"],
        postgresql_where=sa.text(
            "inbox_at IS NOT NULL AND read_at IS NULL AND archived_at IS NULL"
        ),
    )
    op.create_table(
        "suppressions",
        sa.Column("address", sa.Text(collation="C"), nullable=False),
        sa.Column("reason", sa.String(), nullable=False),
        sa.Column("delivery_id", sa.Uuid()),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("address"),
    )
    op.create_table(
        "timeline",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("notification_id", sa.Uuid(), nullable=False),
        sa.Column("user_id", sa.Text(collation="C")),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("channel", sa.String()),
        sa.Column("event", sa.String(), nullable=False),
        sa.Column("reason", sa.String()),
        sa.Column("detail", sa.String()),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("timeline_by_event", "timeline", ["notification_id", "user_id", "id"])
    op.create_index("timeline_by_user", "timeline", ["user_id", "notification_id"])
    op.create_table(
        "type_versions",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("spec", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "users",
        sa.Column("id", sa.Text(collation="C"), nullable=False),
        sa.Column("handle", sa.Uuid(), server_default=sa.text("gen_random_uuid()"), nullable=False),
        sa.Column("email", sa.String()),
        sa.Column("name", sa.String()),
        sa.Column("language", sa.String()),
        sa.Column("time_zone", sa.String()),
        sa.Column("quiet_start", sa.Time()),
        sa.Column("quiet_end", sa.Time()),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("handle"),
    )
    op.create_index(
        "users_by_email", "users", [sa.literal_column('substr(lower(email) COLLATE "C", 1, 255)')]
    )
    op.create_index(
        "users_by_name", "users", [sa.literal_column('substr(lower(name) COLLATE "C", 1, 255)')]
    )
    op.create_table(
        "wakeups",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("workflow", sa.String(), nullable=False),
        sa.Column("workflow_id", sa.String(), nullable=False),
        sa.Column("argument", sa.Uuid(), nullable=False),
        sa.Column("queue", sa.String(), nullable=False),
        sa.Column("summary", sa.String(), nullable=False),
        sa.Column("attributes", sa.JSON(), nullable=False),
        sa.Column("due_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("wakeups_by_queue", "wakeups", ["queue", "due_at"])
    op.create_table(
        "subscriptions",
        sa.Column("topic", sa.String(), nullable=False),
        sa.Column("user_id", sa.Text(collation="C"), nullable=False),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("topic", "user_id"),
    )
    op.create_index("subscriptions_by_user", "subscriptions", ["user_id"])
    op.create_table(
        "types",
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("version_id", sa.Uuid(), nullable=False),
        sa.Column("policy", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["version_id"],
            ["type_versions.id"],
        ),
        sa.PrimaryKeyConstraint("key"),
    )
    op.create_table(
        "notifications",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("type", sa.String(), nullable=False),
        sa.Column("version_id", sa.Uuid(), nullable=False),
        sa.Column("data", sa.JSON(), nullable=False),
        sa.Column("url", sa.String()),
        sa.Column("actor", sa.String()),
        sa.Column("topic", sa.String()),
        sa.Column("group_key", sa.String()),
        sa.Column("idempotency_key", sa.String()),
        sa.Column("fingerprint", sa.LargeBinary()),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("starts_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("deadline", sa.DateTime(timezone=True)),
        sa.Column("withdrawn_at", sa.DateTime(timezone=True)),
        sa.Column("step", sa.Integer(), server_default=sa.text("0")),
        sa.Column("after_user", sa.String(), server_default=sa.text("''"), nullable=False),
        sa.ForeignKeyConstraint(
            ["type"],
            ["types.key"],
        ),
        sa.ForeignKeyConstraint(
            ["version_id"],
            ["type_versions.id"],
        ),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("idempotency_key"),
    )
    op.create_index("notifications_by_version", "notifications", ["version_id"])
    op.create_table(
        "preferences",
        sa.Column("user_id", sa.Text(collation="C"), nullable=False),
        sa.Column("type", sa.String(), nullable=False),
        sa.Column("email_mode", sa.String()),
        sa.Column("inbox", sa.Boolean()),
        sa.Column("toast", sa.Boolean()),
        sa.ForeignKeyConstraint(
            ["type"],
            ["types.key"],
        ),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("user_id", "type"),
    )
    op.create_table(
        "audience_pages",
        sa.Column("notification_id", sa.Uuid(), nullable=False),
        sa.Column("last_user", sa.Text(collation="C"), nullable=False),
        sa.Column("user_ids", sa.ARRAY(sa.Text()), server_default=sa.text("'{}'"), nullable=False),
        sa.ForeignKeyConstraint(["notification_id"], ["notifications.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("notification_id", "last_user"),
    )
