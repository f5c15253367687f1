"""Settings with which a site runs, but its links would not work. They may be meant, so they fail no check."""

from gorbot.config.settings import Settings


def site_warnings(settings: Settings) -> list[str]:
    web = settings.web
    publishing = [
        channel for one in settings.networks for channel in one.channels if one.room(channel).publish != "off"
    ]
    if web is None and publishing:
        return [
            f"web: {publishing[0]} publishes its fights, but there is no [web] section, so !link has no address "
            'to give. Add one; for the files of `gorbot site`, with their url and listen = "off".'
        ]
    if web and web.is_local:
        return [
            f"web.url: links start with {web.url}, which works only on this machine. "
            "Set url to the address at which readers find the site."
        ]
    return []
