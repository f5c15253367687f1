"""An IrcLink with no socket: the test plays the server, line by line, and moves the clock."""

from gorbot.platforms.irc.link import IrcLink
from gorbot.platforms.irc.server import Server
from gorbot.platforms.irc.wire import Wire
from gorbot.platforms.seam import User

WALL = 1_800_000_000  # 2027-01-15T08:00:00Z


class Recorder:
    def __init__(self):
        self.events = []

    def __getattr__(self, name):
        return lambda link, *details: self.events.append((name, *details))

    def of(self, name):
        return [event[1] for event in self.events if event[0] == name]


class Network:
    """Bytes go through the real Wire, both ways."""

    def __init__(self, listener=None, **server):
        self.now = 0.0
        self.sent = []  # (time, line)
        self.listener = listener or Recorder()
        self.server = Server(
            **{"name": "test", "host": "", "port": 0, "channels": {"#arena": None}, "lines_per_second": 0}
            | server
        )
        self.link = IrcLink(self.server, self.listener, lambda: self.now, lambda: WALL + self.now)
        self.answers_pings = True
        self.refuses = lambda target, text: None  # or the server's answer, without its prefix
        self.echoes = False
        self.passed = []  # (target, text) of each message that the server took
        self._read = 0
        self._answers = []

    def connect(self):
        def receive(message):
            try:
                self.link.receive(message)
            except Exception as error:  # the Wire would log it and go on
                self._errors.append(error)

        self._errors, self._answers = [], []
        self.wire = Wire(receive, self)
        self.wire.transport = self
        self.link.connected(self.wire.send_raw)
        return self

    # As the Wire's loop and transport
    def call_soon(self, write):
        self._flush = write

    def is_closing(self):
        return False

    def write(self, data):
        lines = data.decode().split("\r\n")[:-1]
        self.sent += [(self.now, line) for line in lines]
        for line in lines:
            self._answers += self._answer(line)

    def _answer(self, line):
        command, _, rest = line.partition(" ")
        if command == "PING" and self.answers_pings:
            return [f":irc PONG irc {rest}"]
        if command == "WHOIS":
            return [f":irc 318 Proctor {rest.split()[0]} :end"]
        if command != "PRIVMSG":
            return []
        target, _, text = rest.partition(" :")
        if refusal := self.refuses(target, text):
            return [f":irc {refusal}"]
        self.passed.append((target, text))
        return [f":{self.link.nick}!bot@host {line}"] * self.echoes

    def texts(self, target="#arena"):
        return [text for to, text in self.passed if to == target]

    def _flush(self):
        """Replaced by call_soon, once there is something to write."""

    def feed(self, *lines):
        """Give the link these lines, and return what it has sent since last asked."""
        for line in lines:
            self.wire.process_data(line if isinstance(line, bytes) else line.encode() + b"\r\n")
            if self._errors:
                raise self._errors.pop()
        self._flush()
        new, self._read = self.sent[self._read :], len(self.sent)
        return [line for _, line in new]

    def wait(self, seconds, each_step=lambda: None):
        sent, end = self.feed(), self.now + seconds
        while self.now < end - 1e-6:
            self.now = round(self.now + 0.1, 6)
            answers, self._answers = self._answers, []
            sent += self.feed(*answers)
            self.link.tick()
            each_step()
            sent += self.feed()
        return sent

    def log_on(self, caps="", features="", members=("Marcus", "Tarl")):
        self.connect().feed(f":irc CAP * LS :{caps}", *([f":irc CAP * ACK :{caps}"] if caps else []))
        self.feed(
            ":irc 001 Proctor :hi",
            f":irc 005 Proctor {features or 'CASEMAPPING=ascii'} :are supported",
            ":irc 376 Proctor :end",
        )
        self.enter(members)
        return self

    def enter(self, members=("Marcus", "Tarl")):
        who = [f":irc 352 Proctor #arena {nick.lower()} host irc {nick} H :0 x" for nick in members]
        return self.feed(":Proctor!bot@host JOIN #arena", *who, ":irc 315 Proctor #arena :end")

    @property
    def heard(self):
        return [message.text for message in self.listener.of("heard")]


class Bounced(Network):
    """Behind ZNC, which answers PING and echoes by itself. The server is there only while `online`."""

    online = True

    def _answer(self, line):
        own = [f":irc.znc.in PONG irc.znc.in {line[5:]}"] if line.startswith("PING") else []
        own += [f":Proctor!bot@host {line}"] * line.startswith("PRIVMSG")
        if not self.online or line.startswith("PING"):
            return own
        return own + ([":irc 303 Proctor :Proctor"] if line.startswith("ISON") else super()._answer(line))

    def log_on(self, members=("Marcus", "Tarl")):
        self.connect().feed(
            ":irc.znc.in CAP * LS :echo-message",
            ":irc.znc.in CAP * ACK :echo-message",
            ":irc 001 Proctor :hi",
            ":irc 376 Proctor :end",
        )
        self.enter(members)
        return self


def to_nick(nick):
    """Give the `to` of a private message."""
    return lambda: [User(0, nick, "")]
