import re

import pytest

from app.accounts.tables import Purpose
from app.application import FEATURES
from tests.support.website import RIGHT, Website

PUBLIC = {"/healthz", "/sign-in"}
GUARDED = sorted(
    (method, re.sub(r"{\w+}", "1", route.path))
    for feature in FEATURES
    for route in feature.router.routes
    for method in route.methods
    if route.path not in PUBLIC
)


def follow_link(web):
    token = web.secret(web.owner, Purpose.SIGN_IN_LINK)
    return web.anonymous(follow_redirects=False).get("/sign-in", params={"token": token})


def test_the_link_sets_a_safe_cookie_and_leaves_the_address_bar(web):
    response = follow_link(web)
    assert (response.status_code, response.headers["Location"]) == (303, "/")
    assert {"HttpOnly", "SameSite=lax", "Path=/"} <= set(response.headers["Set-Cookie"].split("; "))


def test_behind_https_the_cookie_is_secure(database, problems, grader):
    cookie = follow_link(Website(database, problems, grader, "https://gpu.test")).headers["Set-Cookie"]
    assert cookie.startswith("__Host-warpboard=")
    assert "Secure" in cookie.split("; ")


def test_the_form_takes_the_whole_link(web):
    link = f" http://testserver/sign-in?token={web.secret(web.owner, Purpose.SIGN_IN_LINK)}\n"
    assert "Sign out" in web.anonymous().get("/sign-in", params={"token": link}).text


@pytest.mark.parametrize("token", ["wb_wrong", "%00", "%ed%a0%80", "%C3%A9"])
def test_a_bad_link_is_explained(web, token):
    response = web.anonymous().get(f"/sign-in?token={token}")
    assert "That link does not work" in response.text
    assert "token" not in str(response.url)


def test_every_other_route_wants_its_own_kind_of_credential(web):
    browser = web.browser_of(web.owner)
    assert len(GUARDED) >= 10
    for method, path in GUARDED:
        wrong_kind = browser if path.startswith("/api/") else web.api
        for client in (web.anonymous(), wrong_kind):
            assert client.request(method, path).status_code == 401, (method, path)


def test_a_signed_out_visitor_is_told_how_to_get_in(web):
    assert "prints a link in its terminal" in web.anonymous().get("/problems/vector-add").text


def test_every_post_of_a_page_needs_its_session_s_csrf_token(web):
    browser, other = web.browser_of(web.owner), web.browser_of(web.owner)
    entry = {"problem": "vector-add", "source": RIGHT}
    for method, path in GUARDED:
        if method != "GET" and not path.startswith("/api/"):
            for token in ("", other.headers["X-CSRF-Token"]):
                assert browser.post(path, json=entry, headers={"X-CSRF-Token": token}).status_code == 403
            assert browser.post(path, data={"csrf_token": "é"}).status_code == 403
    assert browser.post("/submissions", json=entry).json()["id"] == 1


def test_signing_out_ends_the_session_on_the_server(web):
    browser = web.browser_of(web.owner)
    copy = web.anonymous(cookies=dict(browser.cookies))
    assert copy.get("/").status_code == 200
    response = browser.post("/sign-out", data={"csrf_token": browser.headers.pop("X-CSRF-Token")})
    assert "Sign in with your link" in response.text
    assert not browser.cookies
    assert copy.get("/").status_code == 401
