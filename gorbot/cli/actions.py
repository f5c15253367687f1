"""`gorbot actions`: printing what proctors have done outside any fight."""

from typing import Annotated

import typer

from gorbot.cli.common import ConfigOption, local_settings, reporting


def actions(
    config: ConfigOption = None,
    channel: Annotated[str | None, typer.Option(help="With or without its #.")] = None,
    limit: Annotated[int, typer.Option(min=1, max=10**9, help="Show only the newest so many.")] = 200,
) -> None:
    """List merges, recoveries, ignores and changes of settings."""
    from gorbot.journal.chain import timestamp
    from gorbot.platforms.irc.lines import clean
    from gorbot.store.channel_names import ChannelNames
    from gorbot.store.channels import recorded_actions
    from gorbot.store.database import read_database

    with reporting(), read_database(local_settings(config).data_dir) as db:
        rows, names = recorded_actions(db, channel, limit + 1), ChannelNames(db).every()
    for row in reversed(rows[:limit]):
        at = timestamp(row.at)[:16].replace("T", " ")
        where = clean(names.get(row.channel, row.channel))
        print(f"{at}  {row.network} {where}  " + clean(f"{row.by}: {row.action} {row.detail}"))
    if not rows or len(rows) > limit:
        typer.echo("There are older ones: raise --limit." if rows else "Nothing is on record.", err=True)
