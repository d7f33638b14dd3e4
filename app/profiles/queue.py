"""Profiles wait in the order of their requests. One that a restart cut short is simply still waiting."""

from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import defer
from sqlmodel import Session, col, select, update

from app.jobs.tables import Submission
from app.profiles.tables import StoredProfile
from app.storage.columns import now
from grader.report.profile import Profile


def find(db: Session, submission: Submission) -> StoredProfile | None:
    return db.get(StoredProfile, submission.id, options=[defer(StoredProfile.report_file)])  # type: ignore[arg-type]


def request(db: Session, submission: Submission) -> None:
    """Asking twice changes nothing, except that a profile that failed is tried again."""
    stored = find(db, submission) or StoredProfile(submission_id=submission.id)
    if stored.result and stored.result["failure"]:
        stored.requested_at, stored.finished_at, stored.result = now(), None, None
    db.add(stored)
    try:
        db.commit()
    except IntegrityError:
        db.rollback()  # another request has just stored the same


def next_waiting(db: Session) -> Submission | None:
    return db.exec(
        select(Submission)
        .join(StoredProfile)
        .where(col(StoredProfile.finished_at).is_(None))
        .order_by(col(StoredProfile.requested_at))
        .limit(1)
    ).first()


def settle(db: Session, submission: Submission, profile: Profile) -> None:
    db.exec(
        update(StoredProfile)
        .where(col(StoredProfile.submission_id) == submission.id)
        .values(
            finished_at=now(),
            result=profile.model_dump(mode="json", exclude={"report_file"}),
            report_file=profile.report_file or None,
        )
    )
    db.commit()
