import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from mem.edit.instructions import fingerprint, packaged

REMOTE = "# Remote rules\n"


def older(project):
    text = "# Old rules\n"
    project.write(
        {
            "MEM/MEM.md": f"<!-- Written by mem-kb ({fingerprint(text)}). -->\n{text}".replace(
                "\n", "\r\n"
            ).encode()
        }
    )


def configure(project, settings):
    project.write({"MEM/MEM.config.md": f"```yaml\n{settings}\n```\n"})


def test_update_from_the_package(started):
    started.mem("install", "claude")
    started.commit()
    assert started.mem("update").out == "unchanged MEM/MEM.md\n"
    older(started)
    hooks = ".claude/settings.json"
    started.write({"AGENTS.md": "Mine\n\n<!-- mem:start -->\nOld\n<!-- mem:end -->\nToo\n"})
    started.write({hooks: started.read(hooks).replace("hook stop", "hook stop --kb old")})
    assert "-# Old rules\n" in started.mem("update").out
    assert started.read("MEM/MEM.md") == packaged().replace("\n", "\r\n")
    agents = started.read("AGENTS.md")
    assert agents.startswith("Mine\n\n<!-- mem:start -->\n## Project memory") and agents.endswith(
        "-->\nToo\n"
    )
    assert started.git("diff", "--name-only").split() == ["AGENTS.md", "MEM/MEM.md"]


@pytest.mark.parametrize(
    ("text", "reason"), [(packaged() + "Mine\n", "was edited"), ("# MEM\n", "is not ours")]
)
def test_other_peoples_instructions_are_kept_unless_forced(started, text, reason):
    started.write({"MEM/MEM.md": text})
    assert (reason in started.mem("update").err, started.read("MEM/MEM.md")) == (True, text)
    started.mem("update", "--force")
    assert started.read("MEM/MEM.md") == packaged()


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr("mem.setup.fetching.SECONDS", 1.5)
    released, asked = threading.Event(), []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            if self.path == "/slow":
                released.wait()
                return
            body = {"/big": "x" * 2**21, "/html": "<!DOCTYPE html>"}.get(
                self.path, REMOTE + self.path
            )
            self.send_response({"/error": 503, "/away": 302}.get(self.path, 200))
            self.send_header("Location", "file:///MEM.md")
            self.send_header("Content-Length", str(len(body) + (self.path == "/short")))
            self.end_headers()
            self.wfile.write(body.encode())

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as http:
        http.url, http.asked = f"http://127.0.0.1:{http.server_port}", asked
        threading.Thread(target=http.serve_forever, args=[0.01]).start()
        yield http
        released.set()
        http.shutdown()


def test_fetching_caching_and_falling_back(started, server):
    remote = f"mem_source: remote\nmem_remote_cache: true\nmem_remote_url: {server.url}"
    for version in ("/1", "/2"):
        configure(started, remote + version)
        assert f"fetching {server.url}{version}" in started.mem("update").err
        assert (
            started.read("MEM/MEM.md")
            == started.read("MEM/MEM.remote-cache.md")
            == REMOTE + version
        )
    older(started)
    for policy, expected in (("fallback_local", "# Old rules\r\n"), ("fallback_cache", "/2")):
        configure(started, f"{remote}/error\nmem_remote_fail_policy: {policy}")
        assert started.mem("update").code == 0
        assert started.read("MEM/MEM.md").endswith(expected)


@pytest.mark.parametrize(
    ("path", "words"),
    [("/error", "503"), ("/slow", "within 1.5 s"), ("/big", "limit of 1 MB"), ("/short", "cut short"),
     ("/html", "web page"), ("/away", "not allowed")],
)  # fmt: skip
def test_a_failure_leaves_the_old_file(started, server, path, words):
    configure(started, f"mem_update_url: {server.url}{path}")
    before = started.snapshot()
    result = started.mem("update")
    assert (result.code, words in result.err, started.snapshot()) == (2, True, before)


def test_a_new_log_opens_with_the_outcome_and_nothing_is_fetched(started, server):
    def opening(day):
        return started.read(started.write_with("log", "Text", f"--today=2030-01-0{day}")).split()[
            :4
        ]

    assert opening(1)[0] == "#"
    configure(started, f"mem_auto_update: true\nmem_update_url: {server.url}/1")
    older(started)
    assert opening(2) == [">", "MEM", "auto-update:", "succeeded"]
    assert opening(3)[3] == "up-to-date"
    started.write({"MEM/MEM.md": "# Mine\n"})
    assert (opening(4)[3], started.read("MEM/MEM.md"), server.asked) == ("failed,", "# Mine\n", [])


def test_status_lists_extensions(started):
    registry = "### ship\n\n- status: active\n- version: 1.2\n\n### gone\n\n- status: active\n"
    started.write({"MEM/extensions/EXT.md": registry, "MEM/extensions/ship/index.md": "Ship"})
    assert "Extensions  ship (active), gone (missing files)\n" in started.mem("status").out
