"""Open the database, and bring its schema up to date."""

import os
import sqlite3
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import URL, Engine, create_engine, event
from sqlalchemy.exc import DatabaseError
from sqlmodel import Session

from app.errors import SetupError
from app.storage.folder import open_private, setup_lock

FILE_NAME = "warpboard.sqlite3"


class Database:
    def __init__(self, folder: Path) -> None:
        path = folder.absolute() / FILE_NAME
        self.engine = create_engine(
            URL.create("sqlite", database=str(path)), connect_args={"timeout": 30}, max_overflow=-1
        )
        event.listen(self.engine, "connect", _configure)
        with setup_lock(folder):
            # SQLite gives its side files the permissions of the main one.
            if not path.exists():
                os.close(open_private(folder, FILE_NAME))
            try:
                _migrate(self.engine)
            except CommandError as error:
                raise SetupError(
                    f"{path} was written by a newer Warpboard ({error}). "
                    "Upgrade, or name another folder with --data."
                ) from error
            except DatabaseError as error:
                raise SetupError(
                    f"Cannot use {path}: {error.orig}. "
                    "Check the file and its permissions, or name another folder with --data."
                ) from error

    def session(self) -> Session:
        return Session(self.engine, expire_on_commit=False)

    def close(self) -> None:
        self.engine.dispose()


def _configure(connection: sqlite3.Connection, _record: object) -> None:
    connection.execute("PRAGMA journal_mode = WAL")
    connection.execute("PRAGMA synchronous = FULL")  # what was acknowledged survives a power cut
    connection.execute("PRAGMA foreign_keys = ON")


def _migrate(engine: Engine) -> None:
    config = Config()
    config.set_main_option("script_location", "app.storage:migrations")
    with engine.begin() as connection:
        # The driver opens no transaction for DDL by itself, and half a migration could not be resumed.
        connection.exec_driver_sql("BEGIN IMMEDIATE")
        config.attributes["connection"] = connection
        command.upgrade(config, "head")
