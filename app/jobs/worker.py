"""The embedded worker: one thread that warms the grader up, then grades the queue in order."""

import logging
import threading
import time
from collections.abc import Callable
from functools import partial

from sqlalchemy.exc import OperationalError
from sqlmodel import Session

from app.accounts.tables import User
from app.jobs import queue
from app.jobs.permission import UNCONFINED, may_submit
from app.jobs.progress import ProgressBoard
from app.jobs.tables import Submission
from app.practice.library import Library
from app.storage.database import Database
from grader import Grader
from grader.report import Finding, Kind, Progress, Report, Verdict

log = logging.getLogger(__name__)

_RETRY_SECONDS = 1.0
_INTERRUPTED = "The server died while it graded this submission, more than once. Send it again to retry."


class Worker:
    def __init__(self, database: Database, library: Library, grader: Grader) -> None:
        self.grader = grader
        self.board = ProgressBoard()
        self.warm_up: Progress | None = Progress(stage="warm_up", message="Starting the grader")
        self.stopping = False  # a plain flag, because a signal handler sets it
        self._database = database
        self._library = library
        self._work = threading.Event()

    @property
    def ready(self) -> bool:
        return self.warm_up is None

    def start(self, on_progress: Callable[[Progress], None]) -> None:
        """Warm the grader up. Raises JudgeError if it cannot grade on this machine."""

        def report(progress: Progress) -> None:
            self.warm_up = progress
            self.board.notify()
            on_progress(progress)

        self.grader.start(report)
        # This is the data folder's only worker, so whatever is marked as running was cut short.
        with self._database.session() as db:
            for submission in queue.running(db):
                queue.settle(db, submission, self._judge_error(submission, _INTERRUPTED))
        self.warm_up = None
        self.board.notify()

    def run(self) -> None:
        while True:
            self._work.clear()  # before looking, so that a submission stored meanwhile is not slept through
            if self.stopping:
                return
            if claimed := self._persistently(queue.claim):
                self._process(claimed)
            elif not self.stopping:
                self._work.wait()

    def wake(self) -> None:
        self._work.set()

    def stop(self) -> None:
        """Make `run` return once the grader does. What was being graded goes back to the queue."""
        self.stopping = True
        self.wake()
        self.board.close()

    def _process(self, claimed: Submission) -> None:
        self.board.notify()
        report = self._grade(claimed)
        if self.stopping:
            # Killing the grader's children can pass for a verdict.
            self._persistently(lambda db: queue.release(db, claimed))
        else:
            self._persistently(lambda db: queue.settle(db, claimed, report))
        self.board.clear(claimed.id)

    def _grade(self, submission: Submission) -> Report:
        try:
            with self._database.session() as db:
                # Checked again here, because confinement can be lost over a restart.
                if not may_submit(db.get_one(User, submission.user_id), self.grader.status.confined):
                    return self._judge_error(submission, UNCONFINED)
                problem = self._library.version(db, submission.problem_slug, submission.problem_hash)
            on_progress = partial(self.board.post, submission.id)
            return self.grader.grade(
                problem, submission.source, mode=submission.mode, on_progress=on_progress
            )
        except Exception:
            # Whatever went wrong with this submission, those behind it must still be graded.
            log.exception("Could not grade submission %d", submission.id)
            return self._judge_error(
                submission, "Grading failed on our side. The server's log has the cause."
            )

    def _persistently(self, step: Callable[[Session], Submission | None]) -> Submission | None:
        """Wait out a full disk or a locked database, so as to lose neither a verdict nor the thread."""
        while True:
            try:
                with self._database.session() as db:
                    return step(db)
            except OperationalError as error:
                log.warning("The database is not available (%s). Trying again.", error.orig)
                if self.stopping:
                    return None
                time.sleep(_RETRY_SECONDS)

    def _judge_error(self, submission: Submission, message: str) -> Report:
        return Report(
            verdict=Verdict.JUDGE_ERROR,
            backend=self.grader.status.backend,
            device=self.grader.status.device,
            findings=[Finding(kind=Kind.JUDGE, message=message)],
            mode=submission.mode,
            problem=submission.problem_slug,
            problem_hash=submission.problem_hash,
        )
