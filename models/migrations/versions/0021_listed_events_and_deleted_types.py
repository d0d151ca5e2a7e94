"""Events can be listed by their actor, group and state, and a type can be deleted."""

from alembic import op

revision = "0021"
down_revision = "0020"


def upgrade() -> None:
    op.execute("""
        ALTER TABLE types ADD deleted boolean NOT NULL DEFAULT false;
        DROP INDEX notifications_by_group;
        CREATE INDEX notifications_by_group ON notifications (group_key, id)
            WHERE group_key IS NOT NULL;
        CREATE INDEX notifications_by_actor ON notifications (actor, id) WHERE actor IS NOT NULL;
        CREATE INDEX notifications_withdrawn ON notifications (id) WHERE withdrawn_at IS NOT NULL;
    """)
