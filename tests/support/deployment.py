"""The files in docs/deploy, moved under a temporary folder and onto free ports of loopback."""

import re
import shutil
import ssl
import subprocess
from contextlib import contextmanager, suppress

import httpx

from scripts.generate import ROOT
from scripts.harness.server import free_port
from tests.support.needs import need
from tests.support.together import eventually

DEPLOY = ROOT / "docs/deploy"
_SYSTEM_PATH = re.compile(r"/(?:opt/durak|etc/|var/|usr/local/bin)")
_MAIN_CONFIGURATION = """
daemon off; master_process off; pid nginx.pid; error_log stderr; events {}
http {
    access_log off;
    client_body_temp_path tmp; proxy_temp_path tmp;
    fastcgi_temp_path tmp; uwsgi_temp_path tmp; scgi_temp_path tmp;
    include sites-enabled/*;
}
"""


class Site:
    """`root` stands for the machine's `/`."""

    def __init__(self, root, domain="durak.example.com", server_port=None):
        self.root, self.domain = root, domain
        self.server_port = server_port or free_port()
        self.http_port, self.https_port = free_port(), free_port()
        self.certificate = root / f"etc/letsencrypt/live/{domain}/fullchain.pem"
        for folder in ("etc/nginx/sites-enabled", "var/log/nginx", "var/www/html"):
            (root / folder).mkdir(parents=True)
        (root / "etc/nginx/nginx.conf").write_text(_MAIN_CONFIGURATION)
        program = need(shutil.which("nginx") or shutil.which("/usr/sbin/nginx"), "nginx")
        self.nginx = [program, "-p", f"{root}/etc/nginx", "-c", "nginx.conf", "-e", "stderr"]

    def moved(self, text):
        text = re.sub(r" *listen \[::\].*\n", "", text)
        for old, new in {
            "8000": str(self.server_port),
            "0.0.0.0": "127.0.0.1",
            "listen 80": f"listen 127.0.0.1:{self.http_port}",
            "listen 443": f"listen 127.0.0.1:{self.https_port}",
            "-o durak -g durak": "",
        }.items():
            text = re.sub(rf"(?<![0-9]){re.escape(old)}\b", new, text)
        return _SYSTEM_PATH.sub(lambda found: f"{self.root}{found[0]}", text)

    def certify(self):
        self.certificate.parent.mkdir(parents=True)
        arguments = (
            "req -x509 -newkey rsa:2048 -nodes -keyout privkey.pem -out fullchain.pem "
            "-subj /CN=durak -addext subjectAltName=IP:127.0.0.1,DNS:localhost"
        )
        command = [need(shutil.which("openssl"), "OpenSSL"), *arguments.split()]
        subprocess.run(
            command, cwd=self.certificate.parent, check=True, capture_output=True, timeout=60
        )

    @contextmanager
    def running_nginx(self):
        """Gives a client that trusts only the site's certificate."""
        trust = ssl.create_default_context(cafile=self.certificate)
        url = f"https://127.0.0.1:{self.https_port}"

        def answers():
            with suppress(httpx.ConnectError):
                return client.get("/metrics")

        with (
            subprocess.Popen(self.nginx) as process,
            httpx.Client(base_url=url, verify=trust, trust_env=False, timeout=60) as client,
        ):
            try:
                eventually(answers, 30)
                yield client
            finally:
                process.terminate()
