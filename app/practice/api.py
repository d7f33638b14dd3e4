"""The public route for problems. docs/api.md is its contract."""

from fastapi import APIRouter
from fastapi.responses import JSONResponse

from app.accounts.access import TokenUser
from app.web.site import CurrentSite

router = APIRouter()


@router.get("/api/problems")
def list_problems(_user: TokenUser, site: CurrentSite) -> JSONResponse:
    return JSONResponse(
        [
            {
                "slug": problem.slug,
                "title": problem.spec.title,
                "difficulty": problem.spec.difficulty,
                "patterns": problem.spec.patterns,
                "signature": problem.signature.declaration,
            }
            for problem in site.library.problems.values()
        ]
    )
