from datetime import datetime

from sqlalchemy import JSON
from sqlmodel import Field, SQLModel

from app.storage.columns import now


class ProblemVersion(SQLModel, table=True):
    """A problem's files as they once were. Rows never change, so an upgrade rewrites no history."""

    __tablename__ = "problem_versions"

    slug: str = Field(primary_key=True)
    content_hash: str = Field(primary_key=True)
    files: dict[str, str] = Field(sa_type=JSON)
    created_at: datetime = Field(default_factory=now)
