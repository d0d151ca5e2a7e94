"""Each choice of a preference says who made it, where and when."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

revision = "0015"
down_revision = "0014"


def upgrade() -> None:
    op.add_column("preferences", sa.Column("origins", JSONB, nullable=False, server_default="{}"))
