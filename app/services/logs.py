"""Configures the rotating log files in the data directory."""

import logging
from logging.handlers import RotatingFileHandler

from app.store.database import Store

MAX_LOG_BYTES = 1_000_000
ROTATED_FILE_COUNT = 2


def configure_file_logging(store: Store, process_name: str) -> None:
    """Send log records to `<process_name>.log`.

    Each process has its own file, since Windows cannot rotate a file that two processes have open.
    """
    handler = RotatingFileHandler(
        store.directory / f"{process_name}.log",
        maxBytes=MAX_LOG_BYTES,
        backupCount=ROTATED_FILE_COUNT,
        encoding="utf-8",
    )
    logging.basicConfig(
        handlers=[handler], format="%(asctime)s %(levelname)s %(name)s: %(message)s"
    )
