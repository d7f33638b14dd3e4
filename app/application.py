"""Puts the features' routes together."""

from fastapi import FastAPI

from app.accounts import routes as accounts_routes
from app.explain import routes as explain_routes
from app.jobs import api as jobs_api
from app.jobs import routes as jobs_routes
from app.practice import api as practice_api
from app.practice import routes as practice_routes
from app.profiles import routes as profiles_routes
from app.web.assets import static_files
from app.web.guard import Guard
from app.web.refusals import explain_refusals
from app.web.site import Site

FEATURES = (
    accounts_routes,
    explain_routes,
    jobs_api,
    jobs_routes,
    practice_api,
    practice_routes,
    profiles_routes,
)


def create_app(site: Site) -> FastAPI:
    app = FastAPI(openapi_url=None, redirect_slashes=False)
    app.state.site = site
    app.add_middleware(Guard)
    explain_refusals(app)
    for feature in FEATURES:
        app.include_router(feature.router)
    app.mount("/static", static_files())
    return app
