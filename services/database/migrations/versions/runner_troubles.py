"""What last went wrong with each runner's machine, and which runners a job has met trouble on."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("jobs", sa.Column("troubled_runners", sa.Text))
    op.add_column("runners", sa.Column("trouble", sa.Text))
    op.add_column("runners", sa.Column("troubled_at", sa.DateTime))
