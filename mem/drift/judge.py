"""From a page's claims to verdicts: check each, ask when its line was written, and grade it."""

from collections.abc import Iterable, Iterator

from mem.drift.causes import cause_of
from mem.drift.checks import check
from mem.drift.checks.scene import Scene
from mem.drift.claims import Claim, Voice
from mem.drift.drift import Drift, Grade, Verdict
from mem.drift.grades import at_best, doubt, graded, heeds_loose_ties
from mem.drift.paths import Paths
from mem.drift.readers import Purpose, in_section, of_sections, purpose
from mem.drift.writing import Standing, Writing
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.page import Page
from mem.source.codebase import Codebase
from mem.source.losses import Losses

# Their checks start from when the line was written.
_SINCE_WRITTEN = ("line", "value", "version", "deprecation")


class Judge:
    def __init__(self, kb: KnowledgeBase, code: Codebase, paths: Paths) -> None:
        self._kb = kb
        self._code = code
        self._paths = paths
        self._losses = Losses(code)
        self._latest: tuple[list[Claim], list[Verdict]] = [], []

    def verdicts(self, page: Page, text: str, claims: list[Claim]) -> list[Verdict]:
        if claims is not self._latest[0]:  # every drift rule asks about one page in turn
            scene = self._scene(page, text, claims)
            self._latest = claims, _one_for_each_place(self._judged(scene))
        return self._latest[1]

    def is_guide(self, page: Page, text: str, claims: list[Claim]) -> bool:
        return purpose(self._kb, self._scene(page, text, claims)) is Purpose.GUIDE

    def _scene(self, page: Page, text: str, claims: list[Claim]) -> Scene:
        writing = Writing(self._code, page.path, text)
        return Scene(page, claims, writing, self._paths, self._losses)

    def _judged(self, scene: Scene) -> Iterator[Verdict]:
        of_page = purpose(self._kb, scene)
        if of_page is Purpose.RECORD:
            return
        scene.heeds_loose_ties = any(map(heeds_loose_ties, of_sections(scene.page, of_page)))
        spoken = (c for c in scene.claims if c.voice != Voice.DISOWNED and not c.is_settled)
        for drift in filter(None, (check(claim, scene) for claim in spoken)):
            if verdict := _verdict(drift, scene, in_section(scene.page, drift.claim, of_page)):
                yield verdict


def _verdict(drift: Drift, scene: Scene, aim: Purpose) -> Verdict | None:
    if at_best(drift, aim) is Grade.NONE:  # which spares reading the page's history
        return None
    claim, standing = drift.claim, Standing.SAME
    is_listed = claim.kind == "file"  # `files:` has no past tense
    if drift.commit and not is_listed and drift.kind not in _SINCE_WRITTEN:
        standing = scene.writing.standing(claim, drift.commit)
    age = scene.code.history.age(drift.commit) if drift.commit else 0
    if (grade := graded(drift, aim, standing, age)) is Grade.NONE:
        return None
    line, held = scene.writing.line_of(claim), is_listed
    if drift.kind == "path" and drift.successor and standing is Standing.SAME and not held:
        held = scene.code.history.had(scene.writing.first_with(line), drift.path)
    cause = None if drift.kind in _SINCE_WRITTEN else cause_of(drift, scene.code, scene.paths)
    return Verdict(
        drift, grade, line, held_when_written=held, doubt=doubt(drift, aim, standing), cause=cause
    )


def _one_for_each_place(verdicts: Iterable[Verdict]) -> list[Verdict]:
    """If a file or type is gone, it goes without saying that its members and parameters are."""

    def weight(verdict: Verdict) -> tuple[Grade, bool]:
        return verdict.grade, verdict.drift.claim.kind in ("path", "file", "owner")

    places = {verdict.drift.claim.start: verdict for verdict in sorted(verdicts, key=weight)}
    lines = {verdict.line for verdict in places.values() if verdict.drift.kind == "symbol"}
    kept = (places[start] for start in sorted(places))
    return [each for each in kept if each.drift.kind != "parameter" or each.line not in lines]
