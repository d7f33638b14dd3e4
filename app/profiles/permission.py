"""When the Profile button works."""

from app.jobs.tables import Submission
from app.jobs.worker import Worker
from grader.report import Verdict


def why_not(worker: Worker, submission: Submission) -> str | None:
    if not worker.ready:
        return "The grader is still warming up. Try again when it is ready."
    if reason := worker.grader.why_no_profile():
        return reason
    if submission.verdict is not Verdict.ACCEPTED:
        return "Only code that passes its cases can be profiled."
    return None
