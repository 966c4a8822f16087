"""Two branches, and the ways in which people join them."""

import os
import subprocess

from conftest import Project


def tries(project: Project, *arguments: str) -> bool:
    """Whether a git command that may stop at a conflict went through."""
    environment = os.environ | {"GIT_EDITOR": "true"}
    done = subprocess.run(
        ["git", *arguments], cwd=project.root, env=environment, capture_output=True
    )
    return done.returncode == 0


def without_union(project: Project) -> None:
    """As on a host that ignores the attribute."""
    project.write({".git/info/attributes": "* merge=text\n"})


def fork(project: Project, on_main, on_topic) -> None:
    """Commit what is there, and let each function work on its branch. Ends on main."""
    project.commit()
    for switch, work in ((("-c", "topic"), on_topic), (("main",), on_main)):
        project.git("switch", "-q", *switch)
        work()
        project.commit()


def join(project: Project, way: str, other: str) -> None:
    """Merge, rebase, squash or cherry-pick, with `mem lint --fix` wherever git stops."""
    if way == "squash":
        if not tries(project, "merge", "--squash", other):
            project.mem("lint", "--fix", "--yes")
            project.commit()
        return
    is_done = tries(project, way, f"..{other}" if way == "cherry-pick" else other)
    for _ in range(20):
        if is_done:
            return
        fixed = project.mem("lint", "--fix", "--yes")
        assert "conflict-marker" not in fixed.out, fixed.out + project.git("diff")
        project.git("add", "-A")
        is_done = tries(project, way, "--continue")
    raise AssertionError(project.git("status"))
