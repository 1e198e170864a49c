"""How far each of GitHub's lists has been read, and when the schedule last ran."""

from datetime import datetime

from sqlalchemy.orm import Session

from services.database.connection import transaction
from services.database.tables import BookmarkRow


@transaction
def read(session: Session, name: str) -> datetime | None:
    row = session.get(BookmarkRow, name)
    return row.at if row else None


@transaction
def move(session: Session, name: str, to: datetime) -> None:
    session.merge(BookmarkRow(name=name, at=to))
