"""A submission as the workspace shows it."""

from pydantic import BaseModel
from sqlmodel import Session

from app.jobs import queue
from app.jobs.tables import Submission
from app.web.site import Site
from app.web.templates import render
from grader.report import Finding, Report


class SubmissionView(BaseModel):
    id: int
    done: bool
    source: str
    findings: list[Finding]
    html: str


def view(site: Site, db: Session, submission: Submission) -> SubmissionView:
    if submission.report is None:
        findings, html = [], progress_html(site, db, submission)
    else:
        report = Report.model_validate(submission.report)
        findings = report.findings
        html = render(
            "jobs/report.html",
            submission=submission,
            report=report,
            worker=site.worker,
            lines=submission.source.split("\n"),
            outdated=not site.library.is_current(submission.problem_slug, submission.problem_hash),
        )
    done = submission.report is not None
    return SubmissionView(id=submission.id, done=done, source=submission.source, findings=findings, html=html)


def progress_html(site: Site, db: Session, submission: Submission) -> str:
    return render(
        "jobs/progress.html",
        submission=submission,
        worker=site.worker,
        ahead=queue.ahead_of(db, submission.id),
        progress=site.worker.board.latest(submission.id),
    )
