"""Every change of a submission's status: queued, running, then done, or back to queued.

Each change is one conditional UPDATE, so a submission gets exactly one verdict however many
workers race for it, and wherever one of them dies.
"""

from sqlmodel import Session, col, func, select, update

from app.jobs.tables import Status, Submission
from app.storage.columns import now
from grader.report import Report, Verdict

MAX_FAILURES = 2


def claim(db: Session) -> Submission | None:
    """Take the oldest queued submission."""
    oldest = (
        select(Submission.id)
        .where(Submission.status == Status.QUEUED)
        .order_by(col(Submission.id))
        .limit(1)
        .with_for_update(skip_locked=True)
        .scalar_subquery()
    )
    claimed: Submission | None = db.exec(
        update(Submission)
        .where(col(Submission.id) == oldest)
        .values(status=Status.RUNNING, attempt=Submission.attempt + 1, started_at=now())
        .returning(Submission)
        .execution_options(populate_existing=True)  # the session may hold it from an earlier attempt
    ).scalar()
    db.commit()
    return claimed


def settle(db: Session, claimed: Submission, report: Report) -> None:
    """Record the verdict. The grader's own failure earns another try, in the same place in line."""
    failed = report.verdict is Verdict.JUDGE_ERROR
    failures = claimed.failures + failed
    if failed and failures < MAX_FAILURES:
        _end_attempt(db, claimed, status=Status.QUEUED, failures=failures)
        return
    _end_attempt(
        db,
        claimed,
        status=Status.DONE,
        failures=failures,
        finished_at=now(),
        verdict=report.verdict,
        device=report.device,
        speed=_comparable_speed(report),
        report=report.model_dump(mode="json"),
    )


def release(db: Session, claimed: Submission) -> None:
    """Hand a submission back through no fault of its own, as when the server is stopped."""
    _end_attempt(db, claimed, status=Status.QUEUED)


def running(db: Session) -> list[Submission]:
    return list(db.exec(select(Submission).where(Submission.status == Status.RUNNING)))


def ahead_of(db: Session, submission_id: int) -> int:
    waiting = col(Submission.status).in_([Status.QUEUED, Status.RUNNING])
    return db.exec(select(func.count()).where(waiting, Submission.id < submission_id)).one()


def _comparable_speed(report: Report) -> float | None:
    timing = report.timing
    return timing.speed if timing and timing.complete and not timing.disturbed else None


def _end_attempt(db: Session, claimed: Submission, **values: object) -> None:
    db.exec(
        update(Submission)
        .where(col(Submission.id) == claimed.id, col(Submission.attempt) == claimed.attempt)
        .where(col(Submission.status) == Status.RUNNING)
        .values(**values)
        .execution_options(synchronize_session=False)
    )
    db.commit()
