"""The problem list and the workspace."""

from typing import Annotated

from fastapi import APIRouter, Query, Request
from fastapi.responses import HTMLResponse

from app.accounts.access import SignedInUser
from app.jobs.records import history_page
from app.jobs.views import view
from app.practice.examples import example_for
from app.practice.standing import standings
from app.storage.columns import MAX_ID
from app.web.site import CurrentSite, Db
from app.web.templates import page, render

router = APIRouter()


@router.get("/")
def problem_list(request: Request, user: SignedInUser, site: CurrentSite, db: Db) -> HTMLResponse:
    mine = standings(db, user)
    rows = [(problem, mine.get(slug)) for slug, problem in site.library.problems.items()]
    return page(request, "practice/problems.html", rows=rows)


@router.get("/problems/{slug}")
def workspace(slug: str, request: Request, user: SignedInUser, site: CurrentSite, db: Db) -> HTMLResponse:
    problem = site.library.find(slug)
    history = history_page(db, user, slug)
    latest = view(site, db, history.submissions[0]).model_dump(mode="json") if history.submissions else None
    return page(
        request,
        "practice/workspace.html",
        problem=problem,
        example=example_for(problem),
        history=history,
        setup={"problem": slug, "user": user.id, "starter": problem.starter, "latest": latest},
    )


@router.get("/problems/{slug}/history")
def history(
    slug: str,
    user: SignedInUser,
    site: CurrentSite,
    db: Db,
    up_to: Annotated[int | None, Query(ge=1, le=MAX_ID)] = None,
) -> dict[str, str]:
    found = history_page(db, user, site.library.find(slug).slug, up_to)
    return {"html": render("practice/history.html", history=found)}
