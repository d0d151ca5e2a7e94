"""A type's test goes to a guest, who then has no event."""

from alembic import op

revision = "0018"
down_revision = "0017"


def upgrade() -> None:
    op.alter_column("guests", "notification_id", nullable=True)
