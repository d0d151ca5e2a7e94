"""A receipt has its event's type and tenant, so that an inbox's indexes can filter by them."""

from alembic import op

revision = "0023"
down_revision = "0022"

_COLUMNS = "user_id, inbox_at, notification_id, type, tenant"


def upgrade() -> None:
    op.execute(f"""
        DROP INDEX receipts_by_user, receipts_unread, receipts_archived;
        ALTER TABLE receipts ADD type text COLLATE "C", ADD tenant text COLLATE "C";
        UPDATE receipts SET type = n.type, tenant = n.tenant
            FROM notifications n WHERE n.id = notification_id;
        CREATE INDEX receipts_by_user ON receipts ({_COLUMNS});
        CREATE INDEX receipts_unread ON receipts ({_COLUMNS})
            WHERE inbox_at IS NOT NULL AND read_at IS NULL AND archived_at IS NULL;
        CREATE INDEX receipts_archived ON receipts ({_COLUMNS}) WHERE archived_at IS NOT NULL;
    """)
