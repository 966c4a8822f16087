"""Adds our hook to pre-commit's config, and brings one that nobody edited up to date."""

from typing import Any

from mem.edit.file_draft import FileDraft
from mem.setup.install import yaml_file
from mem.setup.install.kb_choice import KbChoice
from mem.setup.install.source import GitSource, reach_notes
from mem.setup.install.yaml_file import scalar
from mem.setup.user_file import UserFile

PATH = ".pre-commit-config.yaml"
_REMOTE_HOOK = """\
- repo: {url}
  rev: {revision}
  hooks:
    - id: mem-lint
"""
_LOCAL_HOOK = """\
- repo: local
  hooks:
    - id: mem-lint
      name: mem lint
      entry: mem lint --staged
      language: system
      pass_filenames: false
      always_run: true
"""
_STAGE = "      stages: [pre-commit]\n"  # release 0.1.0 wrote none


def add(draft: FileDraft, source: GitSource | None, options: list[str]) -> None:
    yaml_file.append(UserFile(draft, draft.tree.root, PATH), "repos", _text(source, options))
    draft.notes += ["run `pre-commit install` once in each clone", *_source_notes(source)]


def refresh(draft: FileDraft, kb: KbChoice, new_source: GitSource | None = None) -> None:
    file = UserFile(draft, draft.tree.root, PATH)
    if "mem-lint" not in file.text:
        return
    for item in yaml_file.items(file, "repos"):
        hook = _our_hook(item.value)
        if hook is None:
            continue
        source = None
        if item.value.get("repo") != "local":
            source = GitSource(str(item.value.get("repo")), str(item.value.get("rev")))
        options = [str(word) for word in hook.get("args", [])]
        as_written = _text(source, options)
        is_unedited = item.is_same_as(as_written) or item.is_same_as(as_written.replace(_STAGE, ""))
        if is_unedited and (options in ([], ["--repo"]) or options[:-1] == ["--kb"]):
            wanted = _text(new_source or source, kb.instead_of(options))
            if not item.is_same_as(wanted):
                yaml_file.replace_item(file, item, wanted)
                draft.notes += _source_notes(new_source) if new_source else []
        elif "stages" not in hook:
            draft.notes.append(
                f"the hook mem-lint in {PATH} was edited, so it is kept; give it "
                f"`{_STAGE.strip()}`, or it runs again for each other kind of git hook"
            )
        return


def _our_hook(repo: Any) -> dict[str, Any] | None:
    hooks = repo.get("hooks", []) if isinstance(repo, dict) else []
    return next((h for h in hooks if isinstance(h, dict) and h.get("id") == "mem-lint"), None)


def _text(source: GitSource | None, options: list[str]) -> str:
    text = _LOCAL_HOOK
    if source:
        revision = scalar(source.revision or "HEAD")
        text = _REMOTE_HOOK.format(url=scalar(source.url), revision=revision)
    text += _STAGE
    if options:
        text += f"      args: [{', '.join(map(scalar, options))}]\n"
    return text


def _source_notes(source: GitSource | None) -> list[str]:
    if source is None:
        return ["the hook runs the `mem` on PATH; with `--source URL` it installs its own"]
    notes = [] if source.revision else ["`rev` is HEAD: pin it with `pre-commit autoupdate`"]
    return notes + reach_notes(source.url)
