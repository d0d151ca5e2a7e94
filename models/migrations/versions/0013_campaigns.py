"""Snoozes, the overdue webhook, the list of all toasts, and endpoints' headers."""

from alembic import op

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    op.execute("""
        ALTER TABLE webhook_endpoints ADD headers varchar;

        CREATE INDEX toasts_by_kind ON end_user_notifications (kind, id);
        CREATE INDEX toasts_by_status ON end_user_notifications (status, id);

        ALTER TABLE receipts ADD snoozes integer NOT NULL DEFAULT 0, ADD snoozed_until timestamptz;
        CREATE INDEX receipts_snoozed ON receipts (notification_id, snoozed_until)
            WHERE snoozed_until IS NOT NULL AND left_out IS NULL;
        ALTER TABLE email_items ADD requested boolean NOT NULL DEFAULT false;

        ALTER TABLE notifications ADD deadline_handled boolean NOT NULL DEFAULT false;
    """)
    # A deadline that has passed is no news. One that is to come needs its workflow, which has
    # ended if the route has.
    op.execute("""
        UPDATE notifications SET deadline_handled = true WHERE deadline <= now();

        INSERT INTO wakeups (workflow, workflow_id, argument, queue, summary, attributes, due_at)
        SELECT 'Notification', concat('notification', ':', id), id, 'inbox',
               'Deliver one `' || type || '` event',
               json_build_object('TocsinType', type, 'TocsinNotification', id), now()
        FROM notifications WHERE deadline > now() AND withdrawn_at IS NULL AND step IS NULL;
    """)
