"""Hourly limits on what strangers can try, which a new nick or `forget me` does not reset."""

from collections.abc import Mapping
from dataclasses import dataclass
from hashlib import sha256

from sqlalchemy import Connection, func, select

from gorbot.base.text import HOUR
from gorbot.store.tables.core import attempts


@dataclass(frozen=True)
class Attempts:
    db: Connection

    def spend(self, limits: Mapping[str, int], now: int) -> bool:
        """Count one attempt against every key, unless one of them has reached its limit."""
        self.db.execute(attempts.delete().where(attempts.c.at <= now - HOUR))
        hashed = {sha256(key.encode()).hexdigest(): limit for key, limit in limits.items()}
        for key, limit in hashed.items():
            if (self.db.scalar(select(func.count()).where(attempts.c.key == key)) or 0) >= limit:
                return False
        self.db.execute(attempts.insert(), [{"key": key, "at": now} for key in hashed])
        return True
