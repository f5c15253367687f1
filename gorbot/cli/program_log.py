"""The program's own log: rotated, private, and free of moves and passwords."""

import logging
import traceback
from io import TextIOWrapper
from logging.handlers import RotatingFileHandler
from pathlib import Path
from typing import Any

from gorbot.store.database import keep_private

FILE_NAME = "gorbot.log"
MAX_BYTES = 1_000_000
OLD_FILES = 5


class _Formatter(logging.Formatter):
    def formatException(self, ei: Any) -> str:
        """Give an exception's traceback and type, but not its text, which often quotes the input that caused it."""
        return "".join([*traceback.format_tb(ei[2]), ei[0].__name__])


class _PrivateFile(RotatingFileHandler):
    def _open(self) -> TextIOWrapper:
        keep_private(Path(self.baseFilename))
        return super()._open()

    def handleError(self, record: logging.LogRecord) -> None:
        """Ignore a failed write, so that a full disk does not bury the console in reports of it."""


def start_logging(data_dir: Path) -> None:
    handlers: list[logging.Handler] = [
        logging.StreamHandler(),
        _PrivateFile(data_dir / FILE_NAME, maxBytes=MAX_BYTES, backupCount=OLD_FILES, encoding="utf-8"),
    ]
    for handler in handlers:
        handler.setFormatter(_Formatter("%(asctime)s %(levelname)s %(message)s"))
    logging.basicConfig(level=logging.INFO, handlers=handlers, force=True)
