"""A page that was true, a change to the code, and what lint then says of the page."""

from samples import kb

_NO_DRIFT = ("changed-code", "missing-section")


def drift(project, *options):
    """Each drift finding as `line grade rule: message`, without the commit and the hint."""
    found = []
    for finding in project.findings(*options):
        rule, grade = finding["rule"], finding["severity"].replace("info", "suspect")
        if rule.startswith(("missing-", "changed-")) and rule not in _NO_DRIFT:
            found.append(f"{finding['line']} {grade} {rule}: {finding['message'].split('; ')[0]}")
    return found


def after_change(repo, page, before, after):
    """For a page of a knowledge base. `after` gives new texts, or pairs of old and new words."""
    repo.commit(before | kb({"a.md": page}))
    assert drift(repo) == []
    repo.commit(changed(before, after))
    return drift(repo)


def in_a_guide(repo, page, before, after, path="docs/usage.md"):
    """The same for a page that the project's users read."""
    repo.commit(before | {path: page})
    repo.commit(changed(before, after))
    return drift(repo, "--repo")


def changed(before, after):
    return {
        name: _replaced(before[name], *new) if isinstance(new, tuple) else new
        for name, new in after.items()
    }


def _replaced(text, old, new):
    assert old in text
    return text.replace(old, new, 1)
