"""Real IRC servers on loopback, plain clients for them, and the real `gorbot run` process."""

import base64
import json
import os
import re
import shutil
import signal
import socket
import ssl
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, chdir, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import trustme
from typer.testing import CliRunner

from gorbot.cli import app
from tests.support.forked import Forked

ROOT = Path(__file__).parents[2]
ARENA = "#arena"
PATIENCE = 40  # seconds to wait for anything; it is only ever used up by a failure
UNPACED = {"lines_per_second": 0, "commands_per_minute": 0}
# CI names an installed copy here, to try what users get. Otherwise it is this checkout.
INSTALLED = os.environ.get("GORBOT_PROGRAM")
COMMAND = [INSTALLED] if INSTALLED else [sys.executable, "-m", "gorbot"]
ENVIRONMENT = os.environ | ({} if INSTALLED else {"PYTHONPATH": str(ROOT)})
ENVIRONMENT.pop("PYTHONDONTWRITEBYTECODE", None)  # or each of a hundred runs compiles the program again


class MissingProgram(Exception):
    pass


def program(name):
    found = shutil.which(name, path=os.environ["PATH"] + os.pathsep + "/usr/sbin")
    if not found:
        raise MissingProgram(f"{name} is not installed")
    return found


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def until(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return result


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def process(command, unprivileged=False, **options):
    if unprivileged and os.geteuid() == 0:
        options |= {"user": "nobody", "group": "nogroup", "extra_groups": []}
    child = subprocess.Popen(
        command, **{"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL} | options
    )
    try:
        yield child
    finally:
        child.kill()
        child.wait()


@contextmanager
def shared_folder():
    """One that a server can still use after it has dropped to `nobody`."""
    with tempfile.TemporaryDirectory(prefix="gorbot-test-", ignore_cleanup_errors=True) as name:
        os.chmod(name, 0o777)
        yield Path(name)


def configure(folder, name, **values):
    text = (Path(__file__).parent / "servers" / name).read_text()
    (folder / name).write_text(re.sub(r"@([A-Z_]+)@", lambda match: str(values[match[1].lower()]), text))
    (folder / name).chmod(0o644)
    return str(folder / name)


@dataclass
class Ircd:
    port: int
    tls_port: int | None = None
    ca: trustme.CA | None = None
    ca_file: Path | None = None


@contextmanager
def ngircd(password=None, port=None):
    binary, port = program("ngircd"), port or free_port()
    with shared_folder() as folder:
        config = configure(
            folder, "ngircd.conf", port=port, **{"global": f"Password = {password}" if password else ""}
        )
        with process([binary, "-n", "-f", config]):
            until(lambda: listening(port), "ngircd to start")
            yield Ircd(port)


def _atheme(folder, values):
    config = configure(folder, "atheme.conf", **values)
    return ["-n", "-c", config, "-D", folder, "-l", folder / "log", "-p", folder / "pid"]


def _anope(folder, values):
    configure(folder, "anope.conf", **values)
    folders = (f"--{kind}dir={folder}" for kind in ("conf", "db", "log"))
    return ["--nofork", "--config=anope.conf", "--modulesdir=/usr/lib/anope", *folders]


@contextmanager
def inspircd(services):
    """With `services` ("anope", or True for Atheme): TLS, IRCv3 and no flood limits. Without: stock limits."""
    binary = program("inspircd")
    daemon = services and program("anope" if services == "anope" else "atheme-services")
    with shared_folder() as folder, ExitStack() as stack:
        server = Ircd(free_port(), free_port(), trustme.CA(key_type=trustme.KeyType.RSA), folder / "ca.pem")
        server.ca.cert_pem.write_to_path(server.ca_file)
        certificate = server.ca.issue_cert("127.0.0.1", key_type=trustme.KeyType.RSA)
        certificate.cert_chain_pems[0].write_to_path(folder / "cert.pem")
        certificate.private_key_pem.write_to_path(folder / "key.pem")
        values = {"dir": folder, "port": server.port, "tls_port": server.tls_port, "link_port": free_port()}
        config = configure(folder, f"inspircd-{'accounts' if services else 'strict'}.conf", **values)
        stack.enter_context(
            process([binary, "--nofork", "--runasroot", "--nopid", "--config", config], cwd=folder)
        )
        until(lambda: listening(server.port), "InspIRCd to start")
        if services:
            command = [daemon, *(_anope if services == "anope" else _atheme)(folder, values)]
            stack.enter_context(process(command, unprivileged=True, cwd=folder))
            with Client(server.port, "scout", channel=None) as scout:
                until(
                    lambda: "NickServ" in scout.ask("ISON NickServ", " 303 ").partition(" :")[2],
                    "services to link",
                )
        yield server


class Client:
    """A player. `hear` reads on from where it last stopped; `lines` keeps everything."""

    def __init__(self, port, nick, user=None, channel=ARENA, sasl=None, context=None, password=None):
        self.nick = nick
        self.lines = []
        self._next = 0
        self._buffer = b""
        self.socket = socket.create_connection(("127.0.0.1", port))
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if context:
            self.socket = context.wrap_socket(self.socket, server_hostname="127.0.0.1")
        if password:
            self.send(f"PASS {password}")
        if sasl:
            self.send("CAP REQ :sasl")
        self.send(f"NICK {nick}\r\nUSER {user or re.sub('[^a-z0-9]', '', nick.lower())[:9]} 0 * :player")
        if sasl:
            self.ask("AUTHENTICATE PLAIN", r"AUTHENTICATE :?\+")
            self.ask("AUTHENTICATE " + base64.b64encode("\0".join(("", *sasl)).encode()).decode(), " 903 ")
            self.send("CAP END")
        self.expect(" (376|422) ")
        if channel:
            self.ask(f"JOIN {channel}", " 366 ")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.socket.close()

    def send(self, line):
        self.socket.sendall((line if isinstance(line, bytes) else line.encode()) + b"\r\n")

    def say(self, text, channel=ARENA):
        self.send(f"PRIVMSG {channel} :{text}")

    def msg(self, text, to="Proctor"):
        self.say(text, to)

    def read(self, timeout):
        """Take in whatever arrives within so many seconds. False if nothing did."""
        self.socket.settimeout(timeout)
        try:
            data = self.socket.recv(65536)
        except (TimeoutError, BlockingIOError, ssl.SSLWantReadError):
            return False
        assert data, f"the server dropped {self.nick}: {self.lines[-3:]}"
        *complete, self._buffer = (self._buffer + data).split(b"\r\n")
        for line in (raw.decode(errors="replace") for raw in complete):
            if line.startswith("PING"):
                self.send("PONG" + line[4:])
            self.lines.append(line)
        return True

    def expect(self, pattern):
        """The next raw line that matches."""
        deadline = time.monotonic() + PATIENCE
        while True:
            while self._next < len(self.lines):
                self._next += 1
                if re.search(pattern, self.lines[self._next - 1]):
                    return self.lines[self._next - 1]
            assert time.monotonic() < deadline, f"{self.nick} never saw {pattern!r}:\n" + "\n".join(
                self.lines[-15:]
            )
            self.read(1)

    def ask(self, line, pattern):
        self.send(line)
        return self.expect(pattern)

    def hear(self, pattern):
        """The text of the bot's next message that matches."""
        return _plain(self.expect(rf"^:Proctor\S*!\S+ PRIVMSG \S+ :.*(?:{pattern})"))

    def heard(self, target=ARENA):
        """Everything that the bot has said there so far."""
        return [
            _plain(line)
            for line in self.lines
            if re.match(rf":Proctor\S* PRIVMSG {re.escape(target)} ", line)
        ]

    def sync(self):
        """Wait until the server has dealt with all that this client has sent."""
        self.ask("PING :sync", "PONG .*sync")


def _plain(line):
    """A message's text, as a client shows it."""
    return re.sub("\x0314|\x0f", "", line.partition(" :")[2])


def toml(value):
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{json.dumps(key)} = {toml(item)}" for key, item in value.items()) + " }"
    if isinstance(value, list):
        return "[" + ", ".join(map(toml, value)) + "]"
    return json.dumps(str(value) if isinstance(value, Path) else value, ensure_ascii=False)


def gorbot(*arguments, cwd=None, **options):
    """Run a command to its end. Starting Python takes longer than most, so only an installed program always does."""
    if not INSTALLED and arguments[0] in ("fights", "log", "verify", "rebuild", "check"):
        with chdir(cwd or "."):
            ran = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
        return subprocess.CompletedProcess(arguments, ran.exit_code, ran.stdout, ran.stderr)
    command = [*COMMAND, *map(str, arguments)]
    options.setdefault("input", "")
    return subprocess.run(
        command, cwd=cwd, env=ENVIRONMENT, capture_output=True, text=True, timeout=120, **options
    )


def forked_gorbot(*arguments, cwd="."):
    """Run a command to its end, where it needs a process of its own but not a new Python."""
    if INSTALLED:
        return gorbot(*arguments, cwd=cwd)
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        outputs = Path(folder, "stdout"), Path(folder, "stderr")
        child = Forked(arguments, cwd, ENVIRONMENT, *outputs)
        stack.callback(child.kill)
        return subprocess.CompletedProcess(arguments, child.wait(120), *map(Path.read_text, outputs))


class Bot:
    """`gorbot run`, as its own process."""

    def __init__(self, folder, port, mail=None, others=(), web=None, **network):
        self.folder = folder
        self.config = folder / "config.toml"
        self.output = folder / "output.txt"
        self.process = None
        usual = {
            "name": "test",
            "host": "127.0.0.1",
            "port": port,
            "tls": False,
            "channels": [ARENA],
            "flood": UNPACED,
            "rooms": {
                ARENA: {"pose_wait": "off"}
            },  # real time; tests/platforms/irc_servers/test_writing.py has the usual wait
        }
        networks = [usual | network, *(usual | other for other in others)]
        sections = {"networks": networks, "mail": mail or None, "web": web}
        self.config.write_text("".join(f"{k} = {toml(v)}\n" for k, v in sections.items() if v is not None))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()

    def start(self, wait=True, **environment):
        """Returns once the bot is in its channel."""
        self.process = self._launch(["run", "--config", self.config], ENVIRONMENT | environment)
        if wait:
            self.logs(f": in {ARENA}")
        return self

    def _launch(self, arguments, env):
        with self.output.open("w") as output:
            return subprocess.Popen(
                [*COMMAND, *arguments], env=env, cwd=self.folder, stdout=output, stderr=subprocess.STDOUT
            )

    def logs(self, text, times=1):
        def logged():
            running = self.process.poll() is None
            found = self.output.read_text().count(text) >= times
            assert found or running, f"the bot exited:\n{self.output.read_text()}"
            return found

        until(logged, f"the bot to log {text!r}")

    def kill(self):
        if self.process:
            with suppress(ProcessLookupError):
                self.process.kill()
            self.process.wait()

    def stop(self):
        self.process.send_signal(signal.SIGTERM)
        return self.process.wait(PATIENCE)

    def verify(self, fight, seal):
        """Print a fight's JSON transcript, and check it against a seal (or a line that ends in one)."""
        path = self.folder / f"{fight}-printed.json"
        path.write_text(gorbot("log", fight, "--format", "json", "--config", self.config).stdout)
        result = gorbot("verify", path, "--seal", seal)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout


class ForkedBot(Bot):
    """One that skips loading the program, for a test that is not about starting."""

    def _launch(self, arguments, env):
        if INSTALLED or env != ENVIRONMENT:  # Python reads some variables only as it starts
            return super()._launch(arguments, env)
        return Forked(arguments, self.folder, env, self.output, self.output)
