"""The one link resolver. A link that lint accepts leads to the same place on the site."""

import os
import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from urllib.parse import unquote

from mem.base.patterns import regex
from mem.base.trees import Tree, fold, is_document, is_hidden
from mem.kb.anchors import AnchorFinder
from mem.kb.instructions import is_instructions, starting_folders
from mem.kb.layout import INDEX_NAMES, stem
from mem.kb.page import Page
from mem.kb.publications import Publications
from mem.kb.references import References
from mem.kb.routes import Routes, aliased
from mem.kb.store import PageStore
from mem.kb.target import Target
from mem.markdown.document import Link
from mem.markdown.vocabulary import words

_EXTERNAL = regex(r"[a-zA-Z][a-zA-Z0-9+.-]*:(?!\d+(?:-\d+)?$)|//|www\.")
_TASK_NUMBER = regex(r"(?i)(?:[a-z]+-)?(?P<number>\d+(?:\.\d+)*)(?![\d.]|-\d\d-)")
# On GitHub and GitLab, enough `../` leads from a file to the project's home and other tabs.
_HOST_PAGE = regex(
    r"(?:\.\./)+(?:-|issues|pulls?|wiki|releases|actions|discussions|commits?|compare|blob|tree|"
    r"labels|milestones?|projects|security|tags|merge_requests|fork|graphs|network|stargazers|raw|"
    r"archive)(?:/|$)|\.\./\.\.$"
)


_ELSEWHERE = Target("external")


class Resolver:
    def __init__(
        self, tree: Tree, pages: PageStore, prefix: str, publications: Publications
    ) -> None:
        self._publications = publications
        self._vaults = publications.vaults
        self.routes = Routes(tree, pages, publications)
        self.references = References(tree, publications)
        self._anchors = AnchorFinder(pages, publications, self.resolve)
        self._tree = tree
        self._pages = pages
        self._prefix = prefix
        self._resolved: dict[str, list[Target]] = {}
        self._faulty: set[str] = set()
        self._located: dict[tuple[str, str], Target] = {}

    def of(self, page: Page) -> Iterator[tuple[Link, Target]]:
        """Each of the page's links, with where it leads."""
        return zip(
            page.links, self._resolved.get(page.path) or self._resolve_all(page), strict=False
        )

    def faults(self, page: Page) -> list[tuple[Link, Target]]:
        """Those that do not simply work."""
        if page.path not in self._resolved:
            self._resolve_all(page)
        if page.path not in self._faulty:
            return []
        return [pair for pair in self.of(page) if pair[1].state not in ("found", "external")]

    def _resolve_all(self, page: Page) -> list[Target]:
        targets = self._resolved[page.path] = []
        found, is_heading = self._plainly_found, self._anchors.is_heading
        for link in page.links:
            name, _, anchor = link.target.partition("#")
            # Tables of contents hold most of the links of long pages.
            is_own = not name and link.form == "markdown" and "://" not in anchor
            target = found.get(page.path if is_own else link.path)
            if target is None:
                target = self.resolve(page.path, link)
            elif anchor and is_heading(target.path, anchor):
                target = Target("found", target.path, anchor)
            elif anchor:
                target = self._anchors.find(page.path, target, anchor, by_text=False)
            if target.state != "found" and target.state != "external":
                self._faulty.add(page.path)
            targets.append(target)
        return targets

    @cached_property
    def _plainly_found(self) -> dict[str, Target]:
        return {path: Target("found", path) for path in self._pages}

    def related(self, page: Page, role: str) -> list[str]:
        """The pages that `page` names as, say, `superseded_by`."""
        if not any(link.role == role for link in page.links):
            return []
        targets = (target for link, target in self.of(page) if link.role == role and target.exists)
        return list(dict.fromkeys(t.path for t in targets if t.path in self._pages))

    def page_at(self, target: Target) -> str | None:
        """The page that a reader lands on. A folder shows only its own index."""
        if not target.exists:
            return None
        return target.path if target.path in self._pages else self.index_of(target.path)

    def index_of(self, folder: str) -> str | None:
        return self._indexes.get(folder)

    def resolve(self, source: str, link: Link) -> Target:
        form, target = link.form, link.target
        if form == "include":
            return self._included(source, target)
        if form == "import":
            return self._imported(source, target)
        name, _, fragment = target.partition("#")
        if form == "code" and not name:  # `## Notes on a.md`
            return _ELSEWHERE
        if form in ("wiki", "embed"):
            found = self._by_name(source, name.strip())
            # `#Parent#Child` names the last heading; `#^id` a block, which only a vault has.
            fragment = fragment.rpartition("#")[2]
            if "^" in fragment and self._vaults.of(found.path) is None:
                fragment = ""
        elif ":" in target or target.startswith(("//", "www.")):
            if (_EXTERNAL.match(target) and form != "field") or "://" in target:
                return _ELSEWHERE
            found = self._by_form(source, form, re.sub(r":\d+(?:-\d+)?$", "", name))
        else:
            found = self._by_form(source, form, name)
        if not fragment:
            return found
        shown = self._readme_in(found.path) or found.path
        if found.state not in ("found", "loose") or not is_document(shown):
            return found._replace(anchor=fragment)
        by_text = form in ("wiki", "embed")
        anchored = self._anchors.find(source, found._replace(path=shown), fragment, by_text)
        return anchored._replace(path=found.path) if anchored.state == found.state else anchored

    def _readme_in(self, folder: str) -> str | None:
        """What GitHub shows below a folder's listing."""
        if folder not in self._tree.folders:
            return None
        return self.index_of(folder) or self._tree.spelling(join(folder, "README.md"))

    def _included(self, source: str, name: str) -> Target:
        publication = self._publications.of(source)
        if publication and name.startswith("@") and (paths := aliased(publication, name)):
            found = next(filter(None, map(self._at, paths)), Target("missing", paths[0]))
            return found._replace(is_route=True)
        bases = (source.rpartition("/")[0], *(publication.includes if publication else ()))
        paths = [join(base.rstrip("/"), name.lstrip("/")) for base in bases]
        exact = (Target("found", path) for path in paths if path in self._tree.files)
        meant = next((p for p in paths if posixpath.dirname(p) in self._tree.folders), paths[0])
        return next(exact, None) or self._at(paths[-1]) or Target("missing", meant)

    def _imported(self, source: str, name: str) -> Target:
        paths = [join(start, name) for start in starting_folders(source)]
        if name.startswith(("./", "../")):
            paths = paths[:1]
        return next(filter(None, map(self._at, paths)), Target("missing", paths[0]))

    def _by_form(self, source: str, form: str, name: str) -> Target:
        if form in ("field", "citation"):
            return self._by_name(source, name)
        if not name or name[0] == "?":
            return Target("found", source)
        if form == "ref":
            return self.references.find(source, unquote(name))
        folder = source.rpartition("/")[0]
        if form == "code":
            paths = (join(base, name) for base in (folder, self._prefix, ""))
            return next((Target("found", p) for p in paths if p in self._pages), _ELSEWHERE)
        if (folder, name) not in self._located:
            self._located[folder, name] = self._by_url(folder, name)
        found = self._located[folder, name]
        if found.state in ("missing", "loose") and is_instructions(source):
            tried = (self._by_url(start, name) for start in starting_folders(source))
            found = next((target for target in tried if target.state == "found"), found)
        if found.state in ("missing", "loose") and (skill := self._skill_of(folder)):
            from_skill = self._by_url(skill, name)
            found = from_skill if from_skill.state == "found" else found
        if found.state in ("missing", "loose") and self._vaults.of(source) is not None:
            found = self._in_vault(source, unquote(name), found)
        publication = self._publications.of(source)
        # On a site, `/` is its own top, and a folder without an index page is no page.
        is_sure = found.state == "found" and name[0] != "/" and found.path in self._tree.files
        if publication is None or is_sure or found.state == "external":
            return found
        address = unquote(name.partition("?")[0], errors="surrogateescape")
        if path := self.routes.file_at(publication, source, address):
            is_same = found.state == "found" and path in (found.path, self.index_of(found.path))
            return found if is_same else Target("found", path, is_route=True)
        if publication.options.get("links_are_references"):
            referred = self.references.find(source, address)
            found = referred if referred.exists else found
        if found.state == "missing" and self.routes.may_be_made(publication, source, address):
            return found._replace(state="unknown")
        return found

    def _skill_of(self, folder: str) -> str:
        """The paths in all of a skill's files may start at its own folder, wherever that lies."""
        while folder and f"{folder}/SKILL.md" not in self._tree.files:
            folder = folder.rpartition("/")[0]
        return folder

    def _in_vault(self, source: str, name: str, by_path: Target) -> Target:
        """Obsidian follows a Markdown link as it does a wikilink, but never to a page's title."""
        found = self._by_name(source, name)
        is_named = fold(stem(found.path)) == fold(stem(name)) and not name.startswith(".")
        if found.state == "external" or (found.exists and is_named):
            return found._replace(is_by_name=True)
        return by_path

    def _by_url(self, folder: str, url: str) -> Target:
        if re.search(r"\{[^{}]*\}|\{%", url):  # a site generator or a template fills this in
            return _ELSEWHERE
        name = unquote(url.partition("?")[0], errors="surrogateescape")
        bases = ("", self._prefix) if name.startswith("/") else (folder,)
        exact = [join(base, name.lstrip("/")) for base in bases]
        for path in exact:
            if found := self._at(path):
                return found
        loose = [re.sub(r"\.html$|$", ".md", path, count=1) for path in exact]
        if "/" in name.strip("/") and not name.startswith((".", "/")):
            loose.append(join("", name))
        if "\\" in name:
            loose.append(join(folder, name.replace("\\", "/")))
        return next(
            (Target("loose", path) for path in loose if path in self._tree),
            Target("missing", exact[-1]),
        )

    def _at(self, path: str) -> Target | None:
        tree = self._tree
        if f"{path}/".startswith("../"):
            is_submodule = any((above / ".gitmodules").is_file() for above in tree.root.parents)
            if tree.repository and (_HOST_PAGE.match(path) or not is_submodule):
                return _ELSEWHERE if _HOST_PAGE.match(path) else None
            return _ELSEWHERE if os.path.exists(f"{tree.root}/{path}") else None
        if (spelling := tree.spelling(path)) is not None:  # the root's is empty
            same = unicodedata.normalize("NFC", spelling) == unicodedata.normalize("NFC", path)
            return Target("found" if same else "wrong-case", spelling)
        hidden = not tree.repository and "\0" not in path and tree.has_file(path)
        return _ELSEWHERE if hidden or path.startswith(tree.opaque) else None

    def _by_name(self, source: str, name: str) -> Target:
        """A path from the page, the root or the repository; else a unique ending, title or key."""
        if not name:
            return Target("found", source)
        folder, vault = source.rpartition("/")[0], self._vaults.of(source)
        top = self._prefix if vault is None else vault
        for base in (folder, top, self._prefix, "") if name[0] != "/" else (top, self._prefix, ""):
            path = join(base, name.lstrip("/"))
            # A bare name is a page of the knowledge base, whatever lies at the repository root.
            if path.startswith((top, self._prefix)) or "/" in name or "." in name:
                for candidate in (f"{path}.md", path):
                    if candidate in self._tree.files:
                        return Target("found", candidate)
        wanted = fold(join(folder, name) if name.startswith(("./", "../")) else name.strip("/"))
        matches = [
            path
            for path in self._by_file_name.get(wanted.rpartition("/")[2], ())
            if any(f"/{fold(p)}".endswith(f"/{wanted}") for p in (path, path.rpartition(".")[0]))
        ]
        if vault is not None:
            matches = [path for path in matches if path.startswith(vault)] or matches
        matches = [path for path in matches if path in self._pages] or matches
        if not matches and (inside := join(self._prefix, name.strip("/"))) in self._tree.folders:
            return Target("found", inside)
        matches = matches or self._by_key.get(_key(name), [])
        if len(matches) > 1 and (site := self._publications.of(source)):
            matches = [path for path in matches if path.startswith(site.root)] or matches
        if not matches and self._vaults.is_beyond_tree(name):
            return _ELSEWHERE
        if len(matches) > 1:
            return Target("ambiguous", matches[0], others=tuple(matches))
        return Target("found", matches[0]) if matches else Target("missing", join(folder, name))

    def named(self, name: str) -> list[str]:
        """The pages whose file name, with or without its ending, is `name`."""
        return [path for path in self._by_file_name.get(fold(name), ()) if path in self._pages]

    def name_for(self, source: str, path: str) -> str:
        """How `source` names a page in its frontmatter: the file name if that is unique."""
        name = stem(path)
        is_unique = self.named(name) == [path] and not re.fullmatch(r"[\d.]+|.*[#:].*", name)
        is_right = is_unique and self._by_name(source, name).path == path
        return name if is_right else path.removeprefix(self._prefix)

    @cached_property
    def _by_file_name(self) -> dict[str, list[str]]:
        names = defaultdict(list)
        for path in sorted(self._tree.files):
            is_in_vault = self._vaults.of(path) is not None and not is_hidden(path)
            if path.startswith(self._prefix) or path in self._pages or is_in_vault:
                names[fold(path.rpartition("/")[2])].append(path)
                if path in self._pages or (is_in_vault and is_document(path)):
                    names[fold(stem(path))].append(path)
        return dict(names)

    @cached_property
    def _by_key(self) -> dict[str, list[str]]:
        """Pages by topic, id or alias; failing that by number, as in `ADR-7`; then by title."""
        keys: dict[str, list[str]] = defaultdict(list)
        numbers: dict[str, list[str]] = defaultdict(list)
        titles: dict[str, list[str]] = defaultdict(list)
        for page in self._pages.all():
            stated = (v for name in ("topic", "id", "aliases") for v in page.fields.get(name, ()))
            for key in {_key(value) for value in stated}:
                keys[key].append(page.path)
            number = re.match(r"(?i)([a-z]*)[-_ ]?(\d+)(?![\d.]|-\d\d-)", stem(page.path))
            if number and (series := number[1] or ("adr" if page.kind == "decision" else "")):
                numbers[_key(f"{series} {number[2]}")].append(page.path)
            # A tracker that changes its prefix leaves `task-7` in the dependencies on `BACK-7`.
            if page.is_item and (
                counted := _TASK_NUMBER.match(page.field("id") or stem(page.path))
            ):
                for key in {_key(counted["number"]), _key(f"task {counted['number']}")}:
                    numbers[key].append(page.path)
            for key in {_key(page.title), _key(stem(page.path))}:
                titles[key].append(page.path)
        merged = titles | numbers | keys
        return {key: list(dict.fromkeys(paths)) for key, paths in merged.items() if key}

    @cached_property
    def _indexes(self) -> dict[str, str]:
        ranks = {name.lower(): rank for rank, name in enumerate(INDEX_NAMES)}
        endings = tuple(f"{name}{ending}" for name in ranks for ending in (".md", ".markdown"))
        named = [p for p in self._pages if p.lower().endswith(endings) and stem(p).lower() in ranks]
        named.sort(key=lambda path: ranks[stem(path).lower()], reverse=True)
        return {path.rpartition("/")[0]: path for path in named}


def is_url(target: str) -> bool:
    return bool(_EXTERNAL.match(target))


def join(folder: str, name: str) -> str:
    path = posixpath.normpath(f"{folder}/{name}" if folder else name)
    return "" if path == "." else path


def _key(name: str) -> str:
    """`ADR-0007`, `adr 7` and `ADR7` are one key."""
    return re.sub(r"^([a-z]+) ?0*(\d+)$", r"\1 \2", words(fold(name)))
