"""A user has a picture, and an inbox can be filtered."""

import sqlalchemy as sa
from alembic import op

revision = "0016"
down_revision = "0015"


def upgrade() -> None:
    op.add_column("users", sa.Column("avatar_url", sa.String))
    op.drop_index("receipts_unread")
    in_order = ["user_id", "inbox_at", "notification_id"]
    unread = "inbox_at IS NOT NULL AND read_at IS NULL AND archived_at IS NULL"
    for name, table, columns, where in (
        ("receipts_unread", "receipts", in_order, unread),
        ("receipts_archived", "receipts", in_order, "archived_at IS NOT NULL"),
        ("notifications_by_type", "notifications", ["type", "id"], None),
        ("notifications_by_group", "notifications", ["group_key"], "group_key IS NOT NULL"),
    ):
        op.create_index(name, table, columns, postgresql_where=sa.text(where) if where else None)
