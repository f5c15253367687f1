"""examples/nginx.conf on a real nginx, with only its ports and files changed."""

import re
import ssl
from contextlib import contextmanager

import trustme

from tests.support.ircd import ROOT, free_port, listening, process, program, until
from tests.web.serving.reader import Reader

AROUND = """
daemon off; master_process off; pid {folder}/pid; error_log {folder}/error.log warn;
events {{}}
http {{
    access_log {folder}/access.log;
    {temporary}
    {example}
}}
"""


@contextmanager
def nginx(folder, upstream, secure=None):
    binary, plain, secure, authority = program("nginx"), free_port(), secure or free_port(), trustme.CA()
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(folder / "site.pem")
    example = (ROOT / "examples" / "nginx.conf").read_text()
    for pattern, own in {
        r"127\.0\.0\.1:8080": f"127.0.0.1:{upstream}",
        r"listen 80\b": f"listen 127.0.0.1:{plain}",
        r"listen 443\b": f"listen 127.0.0.1:{secure}",
        r"/etc/letsencrypt/\S+\.pem": f"{folder}/site.pem",
        "/var/log/nginx": str(folder),
    }.items():
        example, count = re.subn(pattern, own, example)
        assert count
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    temporary = " ".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
    (folder / "nginx.conf").write_text(AROUND.format(folder=folder, temporary=temporary, example=example))
    context = ssl.create_default_context()
    authority.configure_trust(context)
    with process([binary, "-p", folder, "-e", folder / "error.log", "-c", folder / "nginx.conf"]):
        until(lambda: listening(secure), "nginx to start")
        with Reader(secure, context) as reader:
            yield reader, Reader(plain)
