"""Tells a statement about today's code from talk of the past, of plans and of examples.

History knows, in any language, whether a line was written before its subject went. Words are needed
for what it cannot know: that a line reported a change or planned one while its subject was there.
They also keep "we removed `x.py`" from being a suspect.
"""

import re
from bisect import bisect_right
from functools import lru_cache

from mem.base.patterns import regex
from mem.drift.claims import Voice
from mem.markdown.document import Block, Document
from mem.markdown.vocabulary import words

# "History", "Files changed", "Before and after", in the spelling of `words`
_OTHER_TIME_HEADING = regex(
    r"""\b(?:history|historical|timeline|changelog|change\ log|previous|previously|former|legacy|
        deprecated|removed|deleted|renamed|superseded|obsolete|planned|proposed|proposal|future|
        roadmap|todo|next\ steps|rejected|alternatives?|lessons|didn't\ work|failed\ attempts?|
        files\ (?:modified|changed|created|touched|added)|(?:modified|changed|new)\ files|
        what\ (?:was\ )?changed|(?:recent|key|code|breaking)\ changes|changes\ made|evolution|
        migration\ (?:guide|notes?|path|steps|from)|migrating|before\ (?:and\ )?after|
        what\ ?'?s\ new|dead\ code|removal|cleanup|20\d\d\ \d\d\ \d\d)\b
      | ^(?:before|after|old\b.*|changes|migration|original\b.*)$
      | ^(?:v|version\ |release\ )?\d+\ \d+\ \d+(?:\ release)?$
      | historial|история|历史|变更|已删除|已移除|迁移""",
    re.VERBOSE,
)
# The patterns that search a whole sentence are given it in lower case, and try their words only
# here. That takes a third of the time.
_WORD_START = r"\b(?=\w)"
# "Tokens are removed by `purge`" is about today; "`purge` was removed" is not.
_NOT_PASSIVE = r"(?<!\bis\ )(?<!\bare\ )(?<!\bbe\ )(?<!\bgets\ )(?<!\bget\ )(?<!ly\ )(?<!\bthen\ )"
# "§ was removed", "§ no longer exists", where `§` stands for a piece of code
_OTHER_TIME = regex(
    rf"""{_WORD_START}(?:
        (?=[a-z]++(?<=ed)){_NOT_PASSIVE}
        (?:removed|deleted|dropped|replaced|renamed|moved|merged|migrated|retired|
            extracted|consolidated|refactored|eliminated|superseded|reverted|inlined|folded)\b
            (?!\ (?!as\b|its\b|this\b)[a-z]+s\b)  # "removed rows" are a kind of row
      | (?:was|were|had|formerly|previously|originally|historically|no\ longer|any\ ?more|
            (?<!is\ )(?<!are\ )(?<!be\ )used\ to\ (?:be|live|have|call|hold|do|use|run|exist)|
            (?:is|are|now)\ (?:now\ )?(?:gone|deprecated|obsolete|dead)|deprecated|
            (?:does|do|did)\ ?n[o']t\ (?:yet\ )?exist|not\ yet|planned|proposed|hypothetical|
            will\ (?:be\ )?(?:add|creat|introduc|replac|mov|remov)\w*|to\ be\ (?:added|created)|
            (?:prior\ to|before|until)\ (?:v?\d|the\ (?:refactor|rewrite|migration))\w*)\b
      | (?:eliminad[oa]s?|eliminó|reemplazad[oa]s?|renombrad[oa]s?|ya\ no|
            entfernt|ersetzt|umbenannt|früher|supprimée?s?|remplacée?s?|renommée?s?|
            ранее|раньше|больше\ не)\b )
      | удал[её]н|заменён|заменен|переименован
      | 已删|已移除|删除了|移除了|废弃|原名|原来|此前|重命名|取代|不再""",
    re.VERBOSE,
)
_GONE = r"removed|deleted|dropped|renamed|retired|replaced|gone|obsolete|已删除|已移除"
# " was removed", " (legacy)"
_DISOWNED_AFTER = regex(
    rf"""\W*(?:(?:was|were|has\ been|have\ been|is\ now|are\ now|will\ be)\ )?(?:{_GONE})
       | \ (?:was|were)\ \d | \W{{0,3}}\((?:old|former|legacy|new)\b
       | \W*(?:no\ longer|does\ not|doesn't)\ exist""",
    re.IGNORECASE | re.VERBOSE,
)
# "we deleted the "
_GONE_BEFORE = regex(rf"{_WORD_START}{_NOT_PASSIVE}(?:{_GONE})\W*(?:the\ )?$")
# "Added …", "- **Cart**: fixed …"
_REPORTS_WORK = regex(
    r"""[\W\d]*(?:\*\*[^*]*\*\*\W*)?(?:added|changed|created|fixed|introduced|removed|deleted|updated)
        \ (?!by\b|in\b|at\b|on\b|when\b)""",
    re.IGNORECASE | re.VERBOSE,
)
# "the old", "instead of", "Remove": these count only right before the reference, though other
# references in a list may come between.
_DISOWNED_BEFORE = regex(
    rf"""(?:{_WORD_START}
           (?:old|older|legacy|former|previous|original|prior|obsolete|no|not|never|without|avoid|
              replaces?|replacing|supersedes|instead\ of|rather\ than|imagine|suppose|
              (?:do(?:es)?\ ?n[o']t|never|must\ not|no\ longer)\ (?:re-?)?\w+)\b
         |(?:^[\W\d]*(?:\*\*[^*]*\*\*\W*)?|\b(?:will|we|should|must|plan\ to)\ )
            (?:delete|remove|rename|drop|retire|replace)\b
         |旧的?|原)
        (?:\ (?:the|a|an|any|separate))?(?:[\s,/*_]|\band\b|\bor\b|§)*$""",
    re.VERBOSE,
)
# " → §", " -> removed"
_ARROW_AFTER = regex(r"[^.§]{0,20}(?:→|->|=>)\s*(?:§\W*$|deleted|removed|renamed|now\b)")
# " returned", " then threw"
_NARRATED_AFTER = regex(r"\s(?:\w+\s)?(?:[a-z]{2,}[^\We]ed|did|could|threw|kept|ran|took)\b")
# "2026-03-02: …", "Issue #12: …"
_DATED = regex(r"(?i)\W*(?:20\d\d-\d\d|(?:issue|pr|bug) #\d|(?<=#)\d+:)")
_SENTENCE_END = regex(r"[.!?。](?:(?<=。)|(?<!e\.g.)(?<!i\.e.)(?<!etc.)(?=[*_)]*\s))")
_CODE = regex(r"`[^`]*`")
_LINK_TARGET = regex(r"\]\([^()]*\)|\[\[[^\[\]]*\]\]")
_REACH = 600  # how far a sentence is followed in each direction


@lru_cache(maxsize=4096)
def _is_other_time(heading: str) -> bool:
    return bool(_OTHER_TIME_HEADING.search(words(heading)))


class Narration:
    """Answers, for places in one document, whether the text there speaks of today."""

    def __init__(self, document: Document, tells_a_story: bool = False) -> None:
        self._document = document
        self._tells_a_story = tells_a_story  # as a troubleshooting page does
        self._starts: list[int] = []
        self._excused: list[bool] = []
        excused_level = 7
        for level, text, _, start in document.headings:
            if level <= excused_level:
                is_title = level == 1 and not self._starts
                excused_level = level if not is_title and _is_other_time(text) else 7
            self._starts.append(start)
            self._excused.append(excused_level < 7)
        self._led_in: dict[int, Voice] = {}

    def voice(self, start: int, end: int) -> Voice:
        section = bisect_right(self._starts, start) - 1
        block = self._document.block_at(start)
        if section >= 0 and self._excused[section]:
            return Voice.DISOWNED
        if block is None:  # a link's definition
            return Voice.PLAIN
        led = self._lead_in(block)
        if led is Voice.DISOWNED or block.kind == "code":
            return led
        is_struck = self._document.text.count("~~", max(block.start, start - _REACH), start) % 2
        if is_struck or _DATED.match(block.text):
            return Voice.DISOWNED
        if block.kind == "item" and len(block.text) <= end - start + 2:
            return led
        before, after = self.sentence(block, start, end)
        if self._tells_a_story and _NARRATED_AFTER.match(after):
            return Voice.DISOWNED
        own = _of_sentence(before, after)
        return led if own is Voice.PLAIN else own

    def sentence(self, block: Block, start: int, end: int) -> tuple[str, str]:
        """The sentence before and after a stretch of text, with `§` for each piece of code."""
        text = self._document.text
        before = text[max(block.start, start - _REACH) : start].rstrip("` ")
        after = text[end : min(block.end, end + _REACH)].lstrip("`")
        before, after = (_spaced(_without_code(part)) for part in (before, after))
        return _SENTENCE_END.split(f"{before} ")[-1], _SENTENCE_END.split(after, maxsplit=1)[0]

    def _lead_in(self, block: Block) -> Voice:
        """That of the line that leads in to a list, table or code: "These were removed:"."""
        if not self._led_in:
            text, voice = self._document.text, Voice.PLAIN
            lead = -1  # the column of the lead-in; -1 for a paragraph
            for each in self._document.blocks:
                column = each.start - text.rfind("\n", 0, each.start) - 1
                is_sibling = each.kind == "item" and column <= lead
                if is_sibling or each.kind in ("paragraph", "heading"):
                    voice = Voice.PLAIN
                if each.kind == "header" and _compares_times(each.text):
                    lead, voice = -1, Voice.DISOWNED
                self._led_in[each.start] = voice
                if voice is Voice.PLAIN and each.kind in ("paragraph", "item"):
                    lead, voice = column if each.kind == "item" else -1, _leading(each, text)
        return self._led_in[block.start]


@lru_cache(maxsize=50_000)  # a page is read twice, and many follow one template
def _of_sentence(before: str, after: str) -> Voice:
    last_words = before[-120:].lower()
    if (
        _DISOWNED_AFTER.match(after, 0, 60)
        or _GONE_BEFORE.search(last_words)
        or _REPORTS_WORK.match(before)
        or _DISOWNED_BEFORE.search(last_words)
        or ("§" not in before and _ARROW_AFTER.match(after))
    ):
        return Voice.DISOWNED
    return _of_words(f"{before}§{after}")


@lru_cache(maxsize=4096)  # each piece of code in a sentence asks about the same words
def _of_words(sentence: str) -> Voice:
    return Voice.HEDGED if _OTHER_TIME.search(sentence.lower()) else Voice.PLAIN


def _spaced(text: str) -> str:
    """With one space for each run of white space, also at its ends."""
    return " ".join(f".{text}.".split())[1:-1]


def _without_code(text: str) -> str:
    """Nor do the words in a link's target say anything."""
    return _LINK_TARGET.sub("]", _CODE.sub("§", text))


def _leading(block: Block, text: str) -> Voice:
    is_label = text.startswith("**", block.start) and len(block.text) < 60
    if not is_label and not block.text.endswith((":", "：")):
        return Voice.PLAIN
    return _of_lead(_SENTENCE_END.split(_without_code(block.text[-_REACH:]))[-1])


@lru_cache(maxsize=4096)
def _of_lead(last: str) -> Voice:
    says_so = re.search(rf"(?i)(?:{_GONE})\W*$", last) or _REPORTS_WORK.match(last)
    if says_so or (len(last) < 60 and _is_other_time(last)):
        return Voice.DISOWNED
    return _of_words(last)


def _compares_times(header: str) -> bool:
    return bool(re.search(r"(?i)(?:^|\| )(?:before|old|was|previous|original|removed)\b", header))
