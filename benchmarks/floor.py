"""The least that a durable answer can cost: a bare client that syncs one row for each message, and answers.

python -m benchmarks.floor PORT FOLDER
"""

import socket
import sqlite3
import sys
from pathlib import Path


def main(port, folder):
    db = sqlite3.connect(Path(folder) / "floor.db")
    db.executescript(
        "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; CREATE TABLE IF NOT EXISTS rows (line)"
    )
    for _ in range(1100):  # so that the write-ahead log has stopped growing, as gorbot's has
        with db:
            db.execute("INSERT INTO rows VALUES ('')")
    server = socket.create_connection(("127.0.0.1", int(port)))
    server.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    server.sendall(b"NICK floor\r\nUSER floor 0 * :floor\r\nJOIN #arena\r\n")
    rest = b""
    while data := server.recv(65536):
        *lines, rest = (rest + data).split(b"\r\n")
        answers = [b"PONG" + line[4:] for line in lines if line.startswith(b"PING")]
        with db:  # whatever arrived together shares a commit
            for line in lines:
                if b" PRIVMSG floor " in line:
                    db.execute("INSERT INTO rows VALUES (?)", (line,))
                    answers.append(
                        b"PRIVMSG %s :%s" % (line[1:].partition(b"!")[0], line.rpartition(b" ")[2])
                    )
        server.sendall(b"".join(answer + b"\r\n" for answer in answers))


if __name__ == "__main__":
    main(*sys.argv[1:])
