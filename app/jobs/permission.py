"""Who may have code run on this machine."""

import os

from app.accounts.tables import Role, User

UNCONFINED = (
    "Only the owner may submit unless the grader is up and can confine submitted code on this machine. "
    "`warpboard doctor` tells the owner what is missing."
)


def may_submit(user: User, confined: bool) -> bool:
    return confined or user.role is Role.OWNER or os.environ.get("WARPBOARD_ALLOW_UNCONFINED") == "everyone"
