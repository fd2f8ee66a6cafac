"""What the running app refuses."""

from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

pytestmark = pytest.mark.slow
SOCKET = "_nicegui_ws/socket.io/?EIO=4&transport=websocket"
UPGRADE = {"Upgrade": "websocket", "Connection": "Upgrade", "Sec-WebSocket-Version": "13"}
UPGRADE |= {"Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA=="}


@pytest.fixture(scope="module")
def ask(idle_app):
    own = urlsplit(idle_app.address)
    study = idle_app.folder / "results/a"
    study.mkdir(parents=True)
    for file in study / "study.sqlite", study / "report.html", idle_app.folder / "secret.txt":
        file.write_text("text", encoding="utf-8")
    (study / "link.txt").symlink_to(idle_app.folder / "secret.txt")

    def request(path, headers=None, method="GET", start=own.path):
        connection = HTTPConnection(own.netloc, timeout=20)
        connection.request(method, start + path, headers=headers or {})
        return connection.getresponse()

    return request


def test_it_listens_on_loopback_alone(idle_app, ask):
    ask("")
    listening = [c.laddr.ip for c in idle_app.process.net_connections() if c.status == "LISTEN"]
    assert listening == ["127.0.0.1"]


@pytest.mark.parametrize(
    ("path", "headers", "status"), [("en/compare", {}, 200), (SOCKET, UPGRADE, 101)]
)
def test_the_token_the_host_and_the_origin_are_all_needed(idle_app, ask, path, headers, status):
    own = urlsplit(idle_app.address)
    assert ask(path, headers | {"Origin": f"http://{own.netloc}"}).status == status
    for start in "/", "//", "/" + "0" * 48 + "/", own.path[:-2] + "/":
        assert ask(path, headers, start=start).status == 403
    for origin in "http://other.example", "http://127.0.0.1:1", "null":
        assert ask(path, headers | {"Origin": origin}).status == 403
    assert ask(path, headers | {"Host": f"other.example:{own.port}"}).status == 403


def test_the_language_follows_the_browser(ask):
    for accepted, lang in ("zh-CN,zh;q=0.9", "zh"), ("de,zh;q=0.5", "en"):
        assert ask("", {"Accept-Language": accepted}).headers["Location"] == f"{lang}/compare"


def test_only_files_of_the_results_folder_are_served_and_none_can_run(ask):
    report = ask("files/a/report.html")
    assert (report.status, report.read()) == (200, b"text")
    assert report.headers["Content-Security-Policy"].startswith("sandbox allow-downloads;")
    for path in (
        "a/../../secret.txt",
        "a/%2e%2e/%2e%2e/secret.txt",
        "../secret.txt",
        "a/link.txt",
        "a//etc/hostname",
        "a/%00",
    ):
        assert ask(f"files/{path}").status == 404, path
    assert b"link.txt" not in ask("zip/a").read()


def test_an_upload_past_the_limit_is_refused_unread(ask):
    path = "_nicegui/client/x/upload/1"
    assert ask(path, {"Content-Length": str(2 * 10**9)}, "POST").status == 413
    assert ask(path, {"Transfer-Encoding": "chunked"}, "POST").status == 411
