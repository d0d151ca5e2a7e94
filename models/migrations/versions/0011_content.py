"""The brand, layouts, and what an event can carry beyond its data."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def _of_event() -> sa.Column[Any]:
    event = sa.ForeignKey("notifications.id", ondelete="CASCADE")
    return sa.Column("notification_id", sa.Uuid(), event, primary_key=True)


def _switch(name: str) -> sa.Column[Any]:
    return sa.Column(name, sa.Boolean(), server_default=sa.text("false"), nullable=False)


def upgrade() -> None:
    op.create_table(
        "brands",
        sa.Column("id", sa.String(), primary_key=True),
        sa.Column("fields", sa.JSON(), nullable=False),
    )
    op.create_table(
        "layout_versions",
        sa.Column("id", sa.Uuid(), primary_key=True),
        sa.Column("source", sa.String(), nullable=False),
        sa.Column("is_mjml", sa.Boolean(), nullable=False),
    )
    op.create_table(
        "layouts",
        sa.Column("key", sa.String(), primary_key=True),
        sa.Column("version_id", sa.Uuid(), sa.ForeignKey("layout_versions.id"), nullable=False),
    )
    for column in (
        sa.Column("expires_at", sa.DateTime(timezone=True)),
        sa.Column("layout_id", sa.Uuid(), sa.ForeignKey("layout_versions.id")),
        sa.Column("reply_to", sa.String()),
        sa.Column("headers", sa.JSON()),
        sa.Column("attached_bytes", sa.Integer()),
        _switch("personal"),
    ):
        op.add_column("notifications", column)
    op.add_column("deliveries", _switch("transactional"))
    op.create_table(
        "hidden_contents",
        _of_event(),
        sa.Column("data", sa.JSON(), nullable=False),
        sa.Column("url", sa.String()),
        sa.Column("reply_to", sa.String()),
        sa.Column("headers", sa.JSON()),
    )
    op.create_table(
        "attachments",
        _of_event(),
        sa.Column("number", sa.Integer(), primary_key=True),
        sa.Column("filename", sa.String(), nullable=False),
        sa.Column("content_type", sa.String(), nullable=False),
        sa.Column("content", sa.LargeBinary(), nullable=False),
    )
    # Uncompressed, so that a piece of a file can be read without the rest.
    op.execute("ALTER TABLE attachments ALTER content SET STORAGE EXTERNAL")
    op.create_table(
        "recipient_data",
        sa.Column("notification_id", sa.Uuid(), primary_key=True),
        sa.Column("user_id", sa.Text(collation="C"), primary_key=True),
        sa.Column("data", sa.JSON(), nullable=False),
        sa.Column("email", sa.String()),
    )
    op.create_table(
        "guests",
        sa.Column("id", sa.Text(collation="C"), primary_key=True),
        sa.Column("notification_id", sa.Uuid(), nullable=False),
        sa.Column("handle", sa.Uuid(), server_default=sa.text("gen_random_uuid()"), nullable=False),
        sa.Column("email", sa.String(), nullable=False),
        *(sa.Column(name, sa.String()) for name in ("name", "language", "time_zone")),
    )
    for name, table, indexed, where in (
        ("notifications_by_layout", "notifications", "layout_id", "layout_id IS NOT NULL"),
        (
            "deliveries_holding_content",
            "deliveries",
            "notification_id",
            "transactional AND runner IS NOT NULL",
        ),
        ("recipient_data_by_user", "recipient_data", "user_id", None),
        ("guests_by_event", "guests", "notification_id", None),
        ("guests_by_email", "guests", 'substr(lower(email) COLLATE "C", 1, 255)', None),
    ):
        op.create_index(
            name, table, [sa.text(indexed)], postgresql_where=sa.text(where) if where else None
        )
