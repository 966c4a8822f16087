"""What a page and all that it includes have in common."""

import re
from collections.abc import Iterable
from html import escape

from mem.site.rendering.includes import Includes

Label = tuple[str, str]  # a file, and the name of a footnote in it
MAX_ABBREVIATIONS = 1000  # each is tried at every word of the page
# All that is not running text: code, a formula, a note of ours, or a tag.
_NOT_TEXT = r"<(?P<tag>code|math|aside)\b.*?</(?P=tag)>|<[^>]*>|&#?\w+;"


class Sheet:
    def __init__(self, includes: Includes, anchors: Iterable[str]) -> None:
        self.includes = includes
        self.notes: dict[Label, str] = {}
        self.abbreviations: dict[str, str] = {}
        self.tab_sets = 0
        self._cited: dict[Label, int] = {}
        self._repeats = dict.fromkeys(anchors, 0)

    def unused(self, wanted: str) -> str:
        """An anchor that no other heading has."""
        anchor = wanted
        while wanted and anchor in self._repeats:
            self._repeats[wanted] += 1
            anchor = f"{wanted}-{self._repeats[wanted]}"
        self._repeats[anchor] = 0
        return anchor

    def citation(self, label: Label) -> str:
        is_first = label not in self._cited
        number = self._cited.setdefault(label, len(self._cited) + 1)
        place = f' id="fnref:{number}"' if is_first else ""
        return f'<sup{place}><a class="footnote-ref" href="#fn:{number}">{number}</a></sup>'

    def finished(self, body: str) -> str:
        return self._with_abbreviations(body + self._footnotes())

    def _footnotes(self) -> str:
        notes = "".join(
            f'<li id="fn:{number}">{self.notes.get(label, "")}'
            f'<a class="footnote-backref" href="#fnref:{number}" title="Back">↩</a></li>'
            for label, number in self._cited.items()
        )
        return f'<div class="footnote"><hr><ol>{notes}</ol></div>' if notes else ""

    def _with_abbreviations(self, html: str) -> str:
        if not self.abbreviations:
            return html
        first = list(self.abbreviations.items())[:MAX_ABBREVIATIONS]
        titles = {escape(short): escape(long) for short, long in first}
        words = "|".join(map(re.escape, sorted(titles, key=len, reverse=True)))

        def explained(found: re.Match[str]) -> str:
            short = found["short"]
            return f'<abbr title="{titles[short]}">{short}</abbr>' if short else found[0]

        return re.sub(rf"(?s){_NOT_TEXT}|(?<!\w)(?P<short>{words})(?!\w)", explained, html)
