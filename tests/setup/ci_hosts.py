"""GitHub and GitLab as a job meets them: the checkout, the variables and the shell."""

import json
import os
import re
import shutil
import subprocess
from dataclasses import dataclass

import yaml
from conftest import Project

ZEROS = "0" * 40
# Only `pip` is stood in for: `mem` is on the PATH already.
PIP = 'pip() { echo "pip was given: $*"; }\n'


@dataclass
class Run:
    code: int
    log: str
    report: object  # GitHub's job summary, or GitLab's Code Quality report


class Host:
    """Serves `origin`, and runs the job of the commit that it checks out."""

    def __init__(self, origin, folder):
        self.origin, self.folder = origin, folder
        self.variables = {}  # those of the project's settings
        self.depth = None  # overrides the job's
        self.prelude = PIP
        self.cached = []  # the files that the last run left in the host's cache

    def commit_id(self, revision):
        return self.origin.git("rev-parse", revision)

    def merge(self, base, head, ref):
        """The commit that the host makes to try a request out. No branch holds it."""
        self.origin.git("checkout", "-q", "--detach", base)
        self.origin.git("merge", "-q", "--no-ff", "-m", "Merge", head)
        self.origin.git("update-ref", ref, "HEAD")
        self.origin.git("checkout", "-q", "main")

    def pipeline(self, ref):
        return yaml.safe_load(self.origin.git("show", f"{ref}:{self.path}"))

    def checkout(self, ref, depth, *, with_branches):
        clone = Project(self.folder / f"run{len(list(self.folder.glob('run*')))}").init()
        clone.git("remote", "add", "origin", self.origin.root.as_uri())
        depth = self.depth or int(depth)
        refspecs = [f"+{ref}:refs/remotes/pipeline"]
        if with_branches and not depth:
            refspecs.append("+refs/heads/*:refs/remotes/origin/*")
        clone.git("fetch", "-q", *([f"--depth={depth}"] if depth else []), "origin", *refspecs)
        clone.git("checkout", "-q", "--detach", "refs/remotes/pipeline")
        return clone

    def restore(self, clone):
        for name, file in self.cached:
            (clone.root / name).parent.mkdir(exist_ok=True)
            shutil.copyfile(file, clone.root / name)

    def save(self, clone, pattern):
        self.cached = [(file.relative_to(clone.root), file) for file in clone.root.glob(pattern)]

    def shell(self, clone, options, script, variables):
        # These tests may themselves be running on one of the hosts.
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(("CI_", "GITHUB_"))}
        return subprocess.run(
            ["bash", *options, "-c", self.prelude + script],
            cwd=clone.root,
            env=inherited | variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )


class GitHub(Host):
    target, path = "github", ".github/workflows/mem.yml"

    def request(self, head, base="main", *, named_base=None, from_fork=False):
        self.merge(base, head, "refs/pull/1/merge")
        ends = {
            "pull_request.base.sha": named_base or self.commit_id(base),
            "pull_request.head.sha": self.commit_id(head),
            "before": self.commit_id(f"{head}^"),
        }
        return self.run("refs/pull/1/merge", ends, {} if from_fork else self.variables)

    def queue(self, head, base):
        ref = "refs/heads/gh-readonly-queue/main/pr-1"
        self.merge(base, head, ref)
        return self.run(ref, {"merge_group.base_sha": self.commit_id(base)}, self.variables)

    def push(self, branch, start):
        return self.run(f"refs/heads/{branch}", {"before": start}, self.variables)

    def by_hand(self, branch):
        return self.run(f"refs/heads/{branch}", {}, self.variables)

    def run(self, ref, event, variables):
        event = event | {"repository.default_branch": "main"}
        contexts = {f"github.event.{name}": value for name, value in event.items()}
        contexts |= {f"vars.{name}": value for name, value in variables.items()}
        checkout, *steps = self.pipeline(ref)["jobs"]["mem-lint"]["steps"]
        clone = self.checkout(ref, checkout["with"].get("fetch-depth", 1), with_branches=True)
        summary = clone.root / ".git/summary"
        summary.touch()
        log, code = "", 0
        for step in steps:
            action = step.get("uses", "").partition("@")[0]
            if action == "actions/cache/restore":
                self.restore(clone)
            if action == "actions/cache/save" and (not code or "if" in step):
                self.save(clone, step["with"]["path"])
            if code or "run" not in step:
                continue
            assert "${{" not in step["run"]
            given = {"GITHUB_REF": ref, "GITHUB_STEP_SUMMARY": str(summary)}
            for name, expression in step.get("env", {}).items():
                given[name] = contexts.get(re.fullmatch(r"\$\{\{ (\S+) }}", expression)[1], "")
            done = self.shell(clone, ["-e"], step["run"], given)
            log, code = log + done.stdout, done.returncode
        return Run(code, log, summary.read_text("utf-8"))


class GitLab(Host):
    target, path = "gitlab", ".gitlab-ci.yml"

    def request(self, head, base="main", *, named_base=None, from_fork=False):
        """A detached pipeline. That of a fork runs there, and the fork may lack the target."""
        self.origin.git("update-ref", "refs/merge-requests/1/head", head)
        given = self._of_request(head, base)
        if from_fork:
            given["CI_MERGE_REQUEST_TARGET_BRANCH_NAME"] = "only-upstream"
        return self.run("refs/merge-requests/1/head", "merge_request_event", given)

    def queue(self, head, base):
        """A merged result, which is also what a merge train runs."""
        self.merge(base, head, "refs/merge-requests/1/merge")
        given = self._of_request(head, base)
        given["CI_MERGE_REQUEST_TARGET_BRANCH_SHA"] = self.commit_id(base)
        return self.run("refs/merge-requests/1/merge", "merge_request_event", given)

    def push(self, branch, start):
        given = self._of_branch(branch) | {"CI_COMMIT_BEFORE_SHA": start}
        return self.run(f"refs/heads/{branch}", "push", given)

    def tag(self, name):
        return self.run(f"refs/tags/{name}", "push", {"CI_COMMIT_TAG": name})

    def by_hand(self, branch):
        return self.run(f"refs/heads/{branch}", "web", self._of_branch(branch))

    def _of_branch(self, branch):
        is_protected = json.dumps(branch in ("main", "stable"))
        return {"CI_COMMIT_BRANCH": branch, "CI_COMMIT_REF_PROTECTED": is_protected}

    def _of_request(self, head, base):
        return {
            "CI_MERGE_REQUEST_DIFF_BASE_SHA": self.origin.git("merge-base", base, head),
            "CI_MERGE_REQUEST_TARGET_BRANCH_NAME": base,
            "CI_MERGE_REQUEST_TARGET_BRANCH_SHA": "",
        }

    def run(self, ref, source, given):
        job = self.pipeline(ref)["mem-lint"]
        always = {
            "CI_PIPELINE_SOURCE": source,
            "CI_DEFAULT_BRANCH": "main",
            "CI_COMMIT_BEFORE_SHA": ZEROS,
            "CI_COMMIT_REF_PROTECTED": "false",
        }
        clone = self.checkout(ref, job["variables"].get("GIT_DEPTH", 20), with_branches=False)
        script = "\n".join([*job["before_script"], *job["script"]])
        variables = always | given | job["variables"] | self.variables
        self.restore(clone)
        done = self.shell(clone, ["-eo", "pipefail"], script, variables)
        if job["cache"] and (not done.returncode or job["cache"].get("when") == "always"):
            self.save(clone, *job["cache"]["paths"])
        report = clone.root / job["artifacts"]["reports"]["codequality"]
        findings = json.loads(report.read_text("utf-8")) if report.exists() else None
        return Run(done.returncode, done.stdout, findings)
