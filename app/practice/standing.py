"""How far a user has come with each problem."""

from dataclasses import dataclass

from sqlmodel import Session, col, func, select

from app.accounts.tables import User
from app.jobs.tables import Submission
from grader.report import Mode, Verdict


@dataclass(frozen=True)
class Standing:
    solved: bool = False
    best_speed: float | None = None
    device: str | None = None  # where the best speed was measured


def standings(db: Session, user: User) -> dict[str, Standing]:
    """By slug, for the problems that the user has tried. Only Submit solves: Run skips the large cases."""
    mine = select(Submission.problem_slug).where(Submission.user_id == user.id)
    result = dict.fromkeys(db.exec(mine.distinct()), Standing())
    best = func.max(Submission.speed)
    accepted = (
        select(Submission.problem_slug, Submission.device, best)
        .where(Submission.user_id == user.id)
        .where(Submission.mode == Mode.SUBMIT, Submission.verdict == Verdict.ACCEPTED)
        .group_by(col(Submission.problem_slug), col(Submission.device))
        .order_by(best.nulls_first())
    )
    return result | {slug: Standing(True, speed, device) for slug, device, speed in db.exec(accepted)}
