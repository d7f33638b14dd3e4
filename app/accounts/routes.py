"""Signing in by link, and signing out."""

from http import HTTPStatus

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from app.accounts import credentials
from app.accounts.access import SignedInUser
from app.accounts.cookie import LIFETIME, SessionCookie
from app.accounts.tables import Purpose
from app.web.site import CurrentSite, Db
from app.web.templates import page

router = APIRouter()


@router.get("/sign-in")
def sign_in(request: Request, site: CurrentSite, db: Db, token: str = "", failed: str = "") -> Response:
    """Every answer to a link is a redirect, which takes its secret out of the address bar."""
    cookie = SessionCookie(site.url)
    # Keeping a live session keeps the forms of open tabs valid.
    if credentials.holder(db, cookie.read(request), Purpose.SESSION):
        return RedirectResponse("/", HTTPStatus.SEE_OTHER)
    if not token:
        return page(request, "accounts/signed_out.html", failed=bool(failed))
    secret = token.strip().rpartition("token=")[2]  # the form takes the whole link too
    user = credentials.holder(db, secret, Purpose.SIGN_IN_LINK)
    if user is None:
        return RedirectResponse("/sign-in?failed=1", HTTPStatus.SEE_OTHER)
    response = RedirectResponse("/", HTTPStatus.SEE_OTHER)
    cookie.set(response, credentials.issue(db, user, Purpose.SESSION, LIFETIME))
    return response


@router.post("/sign-out")
def sign_out(request: Request, _user: SignedInUser, site: CurrentSite, db: Db) -> Response:
    cookie = SessionCookie(site.url)
    credentials.revoke(db, cookie.read(request))
    response = RedirectResponse("/sign-in", HTTPStatus.SEE_OTHER)
    cookie.clear(response)
    return response
