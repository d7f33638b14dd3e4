"""The report: the one value that the page, the command line and the API all show."""

from grader.report.base import BackendName, Model, Text
from grader.report.cases import CaseResult, Counterexample, ErrorMap, Excerpt
from grader.report.cost import Cost
from grader.report.findings import Finding, Kind, Race, Severity, ThreadId, Touch, Witness
from grader.report.progress import OnProgress, Progress
from grader.report.report import Mode, Outcome, Report, Usage, Verdict
from grader.report.timing import TimedCase, Timing

__all__ = [
    "BackendName",
    "CaseResult",
    "Cost",
    "Counterexample",
    "ErrorMap",
    "Excerpt",
    "Finding",
    "Kind",
    "Mode",
    "Model",
    "OnProgress",
    "Outcome",
    "Progress",
    "Race",
    "Report",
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
