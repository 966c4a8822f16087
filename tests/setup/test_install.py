import json
import os
import re
import subprocess
from pathlib import Path

import pytest
import yaml
from pre_commit.clientlib import load_config, load_manifest

CONFIG, WORKFLOW, PIPELINE = (
    ".pre-commit-config.yaml",
    ".github/workflows/mem.yml",
    ".gitlab-ci.yml",
)
PAGES = ".github/workflows/mem-pages.yml"
FILES = {"pre-commit": CONFIG, "github": WORKFLOW, "gitlab": PIPELINE, "github-pages": PAGES}
URL = "https://example.com/mem.git"
SOURCE = ("--source", f"{URL}@v1")
HOOK = f"- repo: {URL}\n  rev: v1\n  hooks:\n    - id: mem-lint\n      stages: [pre-commit]\n"
INDENTED = "".join(f"  {line}" for line in HOOK.splitlines(keepends=True))


@pytest.fixture
def origin(tmp_path, monkeypatch):
    """The record of where `mem` was installed from. At first, not from git."""
    info = tmp_path / "site/mem_kb-0.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text("Name: mem-kb\nVersion: 0\n")
    monkeypatch.syspath_prepend(info.parent)
    return info / "direct_url.json"


@pytest.fixture
def project(repo, origin):
    repo.mem("init")
    return repo


def test_pre_commit_stops_a_commit_that_deletes_a_linked_page(project):
    project.mem("install", "pre-commit")
    subprocess.run(["pre-commit", "install"], cwd=project.root, check=True)
    project.commit()
    project.git("rm", "-q", "MEM/conventions/coding-style.md")
    done = subprocess.run(
        ["git", "commit", "-m", "Drop"], cwd=project.root, capture_output=True, text=True
    )
    assert done.returncode == 1
    assert "broken-link" in done.stderr
    assert project.git("rev-list", "--count", "HEAD") == "1"


def test_the_local_hook_runs_as_the_published_one_does(project):
    project.mem("install", "pre-commit")
    (local,) = load_config(str(project.root / CONFIG))["repos"][0]["hooks"]
    (published,) = load_manifest(str(Path(__file__).parents[2] / ".pre-commit-hooks.yaml"))
    differing = {key for key in local if local[key] != published[key]}
    assert differing == {"description", "language", "minimum_pre_commit_version"}
    assert published["stages"] == ["pre-commit"]


@pytest.mark.parametrize(("target", "path"), FILES.items())
def test_dry_run_then_install_then_repeat(project, target, path):
    created = {"version": 1, "path": path, "action": "created", "changed": [path]}
    assert project.mem("install", target, "--json", "--dry-run").json == created
    assert path not in project.snapshot()
    assert project.mem("install", target, "--json", cwd="MEM").json == created
    before = project.snapshot()
    assert project.mem("install", target).out == f"unchanged {path}\n"
    assert project.snapshot() == before


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("# Ours\n", f"# Ours\nrepos:\n{INDENTED}"),
        ("repos: [] # none\n", f"repos: # none\n{INDENTED}"),
        ("repos:\nci: {}", f"repos:\n{INDENTED}ci: {{}}"),
        ("repos:\n- repo: meta # id: mem-lint", f"repos:\n- repo: meta # id: mem-lint\n{HOOK}"),
        (
            "---\r\nrepos:\r\n  - repo: meta\r\n\r\n# Why\r\nfail_fast: true\r\n",
            f"---\nrepos:\n  - repo: meta\n{INDENTED}\n# Why\nfail_fast: true\n".replace(
                "\n", "\r\n"
            ),
        ),
    ],
)
def test_the_hook_is_added_between_the_existing_lines(project, before, after):
    project.write({CONFIG: before}).mem("install", "pre-commit", *SOURCE)
    assert project.read(CONFIG) == after


@pytest.mark.parametrize(
    ("target", "text"),
    [
        ("pre-commit", "repos: [{repo: meta}]\n"),
        ("pre-commit", "repos: [\n"),
        ("pre-commit", "repos: text\n"),
        ("pre-commit", "- repo: meta\n"),
        ("github", "jobs:\n  mem-lint: {}\n"),
        ("gitlab", "mem-lint:\n  script: other\n"),
        ("gitlab", "{a: b}\n"),
    ],
)
def test_an_unsafe_edit_is_refused_with_the_snippet(project, target, text):
    result = project.write({FILES[target]: text}).mem("install", target)
    assert result.code == 1
    assert "mem lint" in result.err.partition("add this by hand:")[2]
    assert project.read(FILES[target]) == text


def test_the_github_job_has_full_history_and_quotes_the_folder(project):
    project.write({"a: b #c/x.md": "# X\n"}).mem("install", "github", "--kb", "a: b #c", *SOURCE)
    job = yaml.safe_load(project.read(WORKFLOW))["jobs"]["mem-lint"]
    checkout, _, install, _, lint, _ = job["steps"]
    assert checkout["with"] == {"fetch-depth": 0}
    assert install == {"run": f"pip install git+{URL}@v1"}
    assert "\nmem lint --kb 'a: b #c' --since " in lint["run"]


def test_another_workflow_that_lints_is_enough(project):
    project.write({".github/workflows/ci.yaml": "jobs: {a: {steps: [run: mem lint]}}\n"})
    assert project.mem("install", "github").out == "unchanged .github/workflows/ci.yaml\n"


def test_the_pages_job_builds_what_it_uploads_and_says_what_becomes_public(project, tmp_path):
    seen_by = "---\nvisibility: {}\n---\n# Page\n".format
    pages = {"a.md": "# A\n", "b.md": seen_by("human-only"), "c.md": seen_by("private")}
    project.write({f"my notes/{name}": text for name, text in pages.items()})
    said = project.mem("install", "github-pages", "--kb", "my notes", *SOURCE).err
    for fact in ("makes 2 pages public", "human-only pages (1 now)", "Withheld: 1 page"):
        assert fact in said
    job = yaml.safe_load(project.read(PAGES))["jobs"]["mem-pages"]
    checkout, _, _, _, build, _, upload, deploy = job["steps"]
    assert checkout["with"] == {"fetch-depth": 0}
    assert job["permissions"] == {"contents": "read", "pages": "write", "id-token": "write"}
    assert deploy["uses"].startswith("actions/deploy-pages@")
    runner = os.environ | {"RUNNER_TEMP": str(tmp_path)}
    subprocess.run(build["run"], shell=True, cwd=project.root, env=runner, check=True)
    site = Path(upload["with"]["path"].replace("${{ runner.temp }}", str(tmp_path)))
    assert {path.name for path in site.glob("?.html")} == {"a.html", "b.html"}


def test_the_pages_job_keeps_other_jobs_and_names_one_that_deploys_too(project):
    before = "# Ours\non: push\njobs:\n  a:\n    steps: [uses: actions/deploy-pages@v4]\n"
    result = project.write({PAGES: before}).mem("install", "github-pages")
    assert project.read(PAGES).startswith(f"{before}  mem-pages:\n")
    assert "mem-pages.yml deploys to Pages too" in result.err


@pytest.mark.parametrize(
    ("target", "name"),
    [
        ("github", "${{ x }}"),
        ("github-pages", "${{ x }}"),
        ("gitlab", "$[[ inputs.x ]]"),
        ("github", "a\nb"),
    ],
)
def test_a_folder_that_would_not_stay_text_is_refused(project, target, name):
    project.write({f"{name}/a.md": "# A\n"})
    assert project.refusal("install", target, "--kb", name) == "unsafe-edit"


def test_the_gitlab_job_joins_a_pipeline(project):
    before = "spec: {}\n---\nstages: [check, ship] # ours\na:\n  script: !reference [.b, c]\n"
    project.write({PIPELINE: before}).mem("install", "gitlab")
    added = yaml.safe_load(project.read(PIPELINE).removeprefix(before))
    assert (list(added), added["mem-lint"]["stage"]) == (["mem-lint"], "check")


@pytest.mark.parametrize(
    ("before", "stage"),
    [
        ("include: all.yml", ".pre"),
        ("include: all.yml\n.unused: {stage: test}\na: {script: x}", ".pre"),
        ("include: all.yml\na: {stage: test}", "test"),
        ("include: all.yml\nstages: [check]", "check"),
        ("default: {services: [postgres], after_script: [x]}", "test"),
    ],
)
def test_the_gitlab_job_has_a_stage_that_exists_and_inherits_no_work(repo, before, stage):
    told = repo.write({PIPELINE: f"{before}\n"}).mem("install", "gitlab", *SOURCE).err
    job = yaml.safe_load(repo.read(PIPELINE))["mem-lint"]
    assert (job["stage"], "`.pre`" in told) == (stage, stage == ".pre")
    assert job["services"] == job["after_script"] == []
    assert job["cache"]["key"] == "mem-lint"


IS_REQUEST = '$CI_PIPELINE_SOURCE == "merge_request_event"'


@pytest.mark.parametrize(
    ("before", "has_rules"),
    [
        ("a: {script: x}", False),
        ("include: other.yml", False),
        ("variables: {rules: x, only: y}", False),
        ("a: {except: [merge_requests]}", False),
        (f"a: {{rules: [{{if: '{IS_REQUEST}', when: never}}, when: always]}}", False),
        (f"a: {{rules: [if: '{IS_REQUEST.replace('==', '!=')}']}}", False),
        ("a: {rules: [if: $CI_MERGE_REQUEST_IID == null]}", False),
        (f"workflow: {{rules: [if: '{IS_REQUEST}']}}\na: {{only: [merge_requests]}}", False),
        (f"a: {{rules: [if: '{IS_REQUEST}']}}", True),
        ("workflow: {name: x}\na: {only: [merge_requests]}", True),
        ("a: {only: {refs: [merge_requests]}}", True),
        (".r: &r [if: $CI_MERGE_REQUEST_IID]\na: {rules: [*r]}", True),
    ],
)
def test_the_gitlab_job_asks_for_merge_requests_only_where_other_jobs_do(repo, before, has_rules):
    repo.write({PIPELINE: f"{before}\n"}).mem("install", "gitlab", *SOURCE)
    added = yaml.safe_load(repo.read(PIPELINE).removeprefix(before))
    assert (list(added), "rules" in added["mem-lint"]) == (["mem-lint"], has_rules)


def test_a_new_gitlab_file_runs_one_pipeline_for_a_push(repo):
    repo.write({PIPELINE: "# Ours\r\n"}).mem("install", "gitlab", *SOURCE)
    text = repo.read(PIPELINE)
    assert text.startswith("# Ours\r\n") and text.count("\n") == text.count("\r\n")
    skipped, others = yaml.safe_load(text)["workflow"]["rules"]
    assert ("$CI_OPEN_MERGE_REQUESTS" in skipped["if"], skipped["when"]) == (True, "never")
    assert others == {"when": "always"}


def test_github_runs_once_for_a_pull_request_and_on_pushes_to_the_default_branch(repo, tmp_path):
    def triggers(project):
        project.mem("install", "github", *SOURCE)
        return yaml.load(project.read(WORKFLOW), yaml.BaseLoader)["on"]

    repo.commit({"README.md": "# Shop\n"})
    repo.git("checkout", "-qb", "c++")
    clone = repo.clone(tmp_path / "clone")
    clone.git("checkout", "-qb", "topic")
    assert triggers(clone)["push"] == {"branches": ["main", "master", r"c\+\+"]}
    others = dict.fromkeys(["pull_request", "merge_group", "workflow_dispatch"], "")
    assert triggers(repo) == {"push": {"branches": ["main", "master"]}, **others}


@pytest.mark.parametrize("target", ["github", "gitlab", "github-pages"])
def test_a_source_can_be_given_later_and_the_folder_stays(project, target):
    path = FILES[target]
    project.mem("install", target, "--kb", "MEM", *SOURCE)
    expected = project.read(path)
    assert "MEM_SOURCE" in project.write({path: None}).mem("install", target, "--kb", "MEM").err
    assert project.mem("install", target, *SOURCE).out == f"revised {path}\n"
    assert project.read(path) == expected


def test_nothing_tells_anyone_to_install_the_name_that_nobody_owns(project):
    root = Path(__file__).parents[2]
    texts = {target: project.mem("install", target).err for target in FILES}
    texts |= {path: project.read(path) for path in FILES.values()}
    assert not any("mem-kb" in text for text in texts.values())
    shipped = [root / "README.md", root / ".pre-commit-hooks.yaml", root / "Makefile"]
    for folder in ("mem", "docs", "kb_template", "examples", "benchmarks", ".ci"):
        shipped += [p for p in (root / folder).rglob("*") if p.is_file() and p.suffix != ".pyc"]
    name = r"(?:mem[-_.]kb|\{DISTRIBUTION\})"
    installs = rf"(?i)\b(?:(?:pip3?|pipx|uv|poetry|pdm) (?:install|add|run|tool)|uvx|additional_dependencies)\b[^`\n]*{name}|{name}\["
    assert [p for p in shipped if re.search(installs, p.read_text("utf-8", "replace"))] == []


def test_the_source_is_the_installed_one_without_credentials(project, origin):
    vcs = {"vcs": "git", "commit_id": "1" * 40}
    origin.write_text(json.dumps({"url": "https://me:pw@example.com/mem.git", "vcs_info": vcs}))
    project.mem("install", "pre-commit", "--kb", "MEM")
    hooks = [{"id": "mem-lint", "stages": ["pre-commit"], "args": ["--kb", "MEM"]}]
    expected = {"repos": [{"repo": URL, "rev": "1" * 40, "hooks": hooks}]}
    assert yaml.safe_load(project.read(CONFIG)) == expected


@pytest.mark.parametrize(
    ("typed", "url", "revision"),
    [
        ("git+https://token@example.com/mem.git@1.10", URL, "1.10"),
        ("git@example.com:a/mem.git", "ssh://git@example.com/a/mem.git", "HEAD"),
    ],
)
def test_ways_to_write_a_source(project, typed, url, revision):
    project.mem("install", "pre-commit", "--source", typed)
    (entry,) = yaml.safe_load(project.read(CONFIG))["repos"]
    assert (entry["repo"], entry["rev"]) == (url, revision)


@pytest.mark.parametrize("arguments", [["gitlub"], ["github", "--source", "no url"]])
def test_bad_arguments_are_usage_errors(project, arguments):
    result = project.mem("install", "--json", *arguments)
    assert (result.code, result.json["error"]["code"]) == (2, "usage")


def test_install_needs_a_repository(folder):
    assert folder.mem("install", "github", "--json").json["error"]["code"] == "no-git"
