"""The console, made to read and lay out lines as IRC does, so that a scene shows what a channel would see."""

from gorbot.platforms.console import ConsoleLink
from gorbot.platforms.irc import casing, lines, masks


class SceneLink(ConsoleLink):
    """`show` is given the target and the text of each line."""

    as_heard = staticmethod(lines.as_heard)
    pattern_for = staticmethod(masks.pattern_for)
    read_pattern = staticmethod(masks.read_pattern)
    source_of = staticmethod(masks.source_of)

    def __init__(self, name, nick, listener, show):
        def show_lines(target, message):
            for line in lines.lay_out(message, self.width(target)):
                show(target, line)

        super().__init__(name, nick, listener, show_lines)
        self.bans = []  # masks, in every channel

    def is_banned(self, user, channel):
        return any(self.matches(mask, user) for mask in self.bans)

    def matches(self, pattern, user):
        return masks.matches(pattern, user, self.fold)

    def folding(self):
        return casing.folding(self.fold)

    def other_foldings(self, name):
        return casing.other_foldings(name, self.fold)
