"""The report: the one value that the page, the command line and the API all show."""

from grader.report.base import BackendName, Model, Text
from grader.report.cases import CaseResult, Counterexample, ErrorMap, Excerpt
from grader.report.cost import Cost
from grader.report.findings import Finding, Kind, Race, Severity, ThreadId, Touch, Witness
from grader.report.listing import Listing
from grader.report.profile import Profile
from grader.report.progress import OnProgress, Progress
from grader.report.report import Mode, Outcome, Report, Usage, Verdict
from grader.report.timing import Roofline, TimedCase, Timing

__all__ = [
    "BackendName",
    "CaseResult",
    "Cost",
    "Counterexample",
    "ErrorMap",
    "Excerpt",
    "Finding",
    "Kind",
    "Listing",
    "Mode",
    "Model",
    "OnProgress",
    "Outcome",
    "Profile",
    "Progress",
    "Race",
    "Report",
    "Roofline",
    "Severity",
    "Text",
    "ThreadId",
    "TimedCase",
    "Timing",
    "Touch",
    "Usage",
    "Verdict",
    "Witness",
]
