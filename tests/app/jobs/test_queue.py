from concurrent.futures import ThreadPoolExecutor

import pytest

from app.jobs import queue
from app.jobs.tables import Status, Submission
from grader.report import Report, Verdict
from tests.support.server import submit


def report(verdict):
    return Report(verdict=verdict, backend="sim", device="simulator")


@pytest.fixture
def step(database):
    def run(function, *arguments):
        with database.session() as db:
            return function(db, *arguments)

    return run


def stored(db, submission_id):
    return db.get_one(Submission, submission_id)


def test_racing_workers_claim_each_submission_once_and_in_order(web, step):
    ids = [submit(web.api, "") for _ in range(24)]
    assert step(queue.ahead_of, ids[5]) == 5
    with ThreadPoolExecutor(4) as pool:
        hauls = list(pool.map(lambda _: [step(queue.claim).id for _ in range(6)], range(4)))
    assert sorted(claimed for haul in hauls for claimed in haul) == ids
    assert all(haul == sorted(haul) for haul in hauls)
    assert step(queue.claim) is None


def test_only_the_latest_claim_records_a_verdict_and_only_once(web, step):
    submit(web.api, "")
    stale = step(queue.claim)
    step(queue.release, stale)
    fresh = step(queue.claim)
    step(queue.settle, stale, report(Verdict.TIME_LIMIT))
    assert step(stored, fresh.id).status is Status.RUNNING
    step(queue.settle, fresh, report(Verdict.ACCEPTED))
    step(queue.settle, fresh, report(Verdict.WRONG_ANSWER))
    step(queue.release, fresh)
    done = step(stored, fresh.id)
    assert (done.status, done.verdict, done.failures) == (Status.DONE, Verdict.ACCEPTED, 0)


def test_a_judge_error_is_tried_once_more_before_those_behind_it(web, step):
    first, second = submit(web.api, ""), submit(web.api, "")
    for _ in range(2):
        claimed = step(queue.claim)
        assert claimed.id == first
        step(queue.settle, claimed, report(Verdict.JUDGE_ERROR))
    assert step(stored, first).verdict is Verdict.JUDGE_ERROR
    assert step(queue.claim).id == second
