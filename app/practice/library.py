"""The problems on offer, and every version of them that a submission may name."""

import difflib
from collections.abc import Iterable
from http import HTTPStatus

from sqlmodel import Session

from app.errors import Refusal
from app.practice.tables import ProblemVersion
from grader.problem import Problem


class Library:
    def __init__(self, db: Session, problems: Iterable[Problem]) -> None:
        self.problems = {problem.slug: problem for problem in problems}
        self._current = {(slug, problem.content_hash): problem for slug, problem in self.problems.items()}
        for (slug, content_hash), problem in self._current.items():
            if db.get(ProblemVersion, (slug, content_hash)) is None:
                db.add(ProblemVersion(slug=slug, content_hash=content_hash, files=problem.files))
        db.commit()

    def find(self, slug: str) -> Problem:
        if problem := self.problems.get(slug):
            return problem
        close = difflib.get_close_matches(slug[:60].lower(), self.problems, n=1)
        cure = f'Did you mean "{close[0]}"?' if close else "The problem list has every slug."
        raise Refusal(HTTPStatus.NOT_FOUND, f'There is no problem "{slug:.60}". {cure}')

    def is_current(self, slug: str, content_hash: str) -> bool:
        return (slug, content_hash) in self._current

    def version(self, db: Session, slug: str, content_hash: str) -> Problem:
        if problem := self._current.get((slug, content_hash)):
            return problem
        return Problem.from_files(slug, db.get_one(ProblemVersion, (slug, content_hash)).files)
