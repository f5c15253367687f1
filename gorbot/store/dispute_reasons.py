"""The reasons that `!disputes` gives to proctors. A journal keeps them apart from the dispute, in private."""

from sqlalchemy import Connection

from gorbot.store.tables import disputes


def keep_reason(db: Connection, fight: int, name: str, reason: str) -> None:
    """Of a dispute that is listed already."""
    db.execute(disputes.update().filter_by(fight=fight, name=name).values(reason=reason))
