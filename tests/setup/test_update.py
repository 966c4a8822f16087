import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import yaml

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
    printed = started.mem("update").out
    assert "-# Old rules\n" in printed and "+++ b/MEM/MEM.md\n" in printed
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


JOBS = {
    "github": ".github/workflows/mem.yml",
    "gitlab": ".gitlab-ci.yml",
    "github-pages": ".github/workflows/mem-pages.yml",
}
SOURCE = "https://example.com/mem.git@v1"
RELEASES = sorted(Path(__file__).with_name("released_jobs").iterdir())


def released(target, release=RELEASES[0]):
    """What the release wrote for `--kb "my notes" --source SOURCE`."""
    return (release / f"{target}.yml").read_text("utf-8")


def current(project, target, *options):
    project.write({"my notes/a.md": "# A\n"}).mem("install", target, *options)
    text = project.read(JOBS[target])
    project.write({JOBS[target]: None})
    return text


@pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(("target", "path"), JOBS.items())
def test_a_released_job_is_refreshed_with_its_source_and_folder(
    started, target, path, newline, release
):
    expected = current(started, target, "--kb", "my notes", "--source", SOURCE)
    started.write({path: "\ufeff" + released(target, release).replace("\n", newline)})
    before = started.snapshot()
    assert started.mem("update", "--dry-run", "--json").json["changed"] == [path]
    assert started.snapshot() == before
    result = started.mem("update")
    assert result.out.endswith(f"revised {path}\n")
    assert ("keeps its revision of mem" in result.err) == (target != "github-pages")
    assert started.read(path) == "\ufeff" + expected.replace("\n", newline)
    again = started.mem("update")
    assert (again.out, again.err) == ("unchanged MEM/MEM.md\n", "")


@pytest.mark.parametrize(("target", "path"), JOBS.items())
def test_a_job_that_installed_the_unowned_name_reads_the_variable(
    started, target, path, monkeypatch
):
    monkeypatch.setattr("mem.setup.install.jobs.installed_source", lambda: None)
    started.write({path: released(target).replace(f"git+{SOURCE}", "mem-kb")})
    assert "MEM_SOURCE" in started.mem("update").err
    assert 'pip install "$MEM_SOURCE"' in started.read(path)
    assert "mem-kb" not in started.read(path)


def test_a_formatter_makes_no_edit(started):
    lines = released("gitlab").replace('"0" #', "'0'  #").splitlines(keepends=True)
    wider = "".join(" " * (len(line) - len(line.lstrip())) + line for line in lines)
    started.write({JOBS["gitlab"]: wider}).mem("update")
    assert "--since" in started.read(JOBS["gitlab"])


def test_the_lines_around_a_job_stay(started):
    job = released("github").partition("jobs:\n")[2]
    head = "on: [push, pull_request]\njobs:\n  a: {}\n  # Docs\n"
    tail = "\n  # Last\n  z:\n    needs: mem-lint\n"
    opening, closing = "stages: [check]\n\n", "\n# Ours\na:\n  only: [merge_requests]"
    pipeline = opening + released("gitlab").replace("stage: test", "stage: check") + closing
    started.write({JOBS["github"]: head + job + tail, JOBS["gitlab"]: pipeline}).mem("update")
    workflow, pipeline = started.read(JOBS["github"]), started.read(JOBS["gitlab"])
    assert workflow.startswith(f"{head}  mem-lint:\n") and workflow.endswith(f"}}}}\n{tail}")
    assert pipeline.startswith(f"{opening}mem-lint:\n  stage: check\n")
    assert pipeline.endswith(f".json\n{closing}")
    assert "--since" in workflow and "rules" in yaml.safe_load(pipeline)["mem-lint"]


@pytest.mark.parametrize(
    ("target", "old", "new"),
    [
        ("github", "--format", "--strict --format"),
        ("github", "ubuntu-latest", "self-hosted"),
        ("github", "    steps:", "    # Ask before changing this.\n    steps:"),
        ("github", f"git+{SOURCE}", "./vendor/mem"),
        ("github", "'my notes'", "'my notes"),
        ("gitlab", "  artifacts:", "  allow_failure: true\n  artifacts:"),
        ("github-pages", "3.12", "3.13"),
    ],
)
def test_an_edited_job_is_kept_and_a_note_says_what_to_do(started, target, old, new):
    edited = released(target).replace(old, new)
    result = started.write({JOBS[target]: edited}).mem("update", "--force")
    assert (result.code, started.read(JOBS[target])) == (0, edited)
    assert "was edited, so it is kept" in result.err and f"run `mem install {target} " in result.err


def test_an_edited_job_that_installs_the_unowned_name_is_pointed_out(started):
    edited = released("gitlab").replace(f"git+{SOURCE}", "-U mem-kb")
    assert "anyone could take" in started.write({JOBS["gitlab"]: edited}).mem("update").err


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("mem-lint: [\n", "line 2 is not valid YAML"),
        ("mem-lint:\n  script: other\n", ""),
        ("- mem-lint\n", ""),
        ("mem-lint: text\n", ""),
        ("a: [\n", ""),
    ],
)
def test_a_file_without_our_job_stops_nothing(started, text, note):
    older(started)
    result = started.write({JOBS["gitlab"]: text}).mem("update", "--json")
    assert result.json["changed"] == ["MEM/MEM.md"]
    assert [note in said for said in result.json["notes"]] == ([True] if note else [])


def test_jobs_are_refreshed_without_a_knowledge_base(repo):
    path = JOBS["github"]
    repo.write({"docs/a.md": "# A\n"})
    assert repo.mem("update", "--json").json["error"]["code"] == "no-kb"
    old = released("github").replace("--kb 'my notes'", "--repo")
    repo.write({path: old})
    assert (repo.mem("update", "--kb", "typo").code, repo.read(path)) == (2, old)
    for options in ([], ["--kb", "docs"]):
        assert repo.write({path: old}).mem("update", "--json", *options).json["changed"] == [path]
        assert " mem lint --repo --since " in repo.read(path)


def test_jobs_are_refreshed_although_fetching_fails(started, server):
    configure(started, f"mem_update_url: {server.url}/error")
    result = started.write({JOBS["gitlab"]: released("gitlab")}).mem("update")
    assert (result.code, "revised .gitlab-ci.yml" in result.err) == (2, True)
    assert "--since" in started.read(JOBS["gitlab"])
