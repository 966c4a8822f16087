"""A tree without its hidden files, in which all text is masked and cut."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any

from mem.audience.cut import Cut
from mem.base.encodings import Encoding
from mem.base.errors import Unreadable
from mem.base.secrets import mask
from mem.base.trees import Tree
from mem.markdown.text import spliced


class RedactedTree(Tree):
    is_real = False

    def __init__(
        self, whole: Tree, hides: Callable[[str], bool], cuts: Mapping[str, list[Cut]]
    ) -> None:
        super().__init__(whole.root, whole.repository)
        self._whole = whole
        self._hides = hides
        self._cuts = cuts
        self.status = whole.status
        self.encoding_of = lambda path, data: Encoding()

    @cached_property
    def files(self) -> set[str]:
        return {path for path in self._whole.files if not self._hides(path)}

    @cached_property
    def changed(self) -> set[str]:
        return {path for path in self._whole.changed if not self._hides(path)}

    @cached_property
    def tracked(self) -> dict[str, Any]:
        return self._whole.tracked

    @cached_property
    def opaque(self) -> tuple[str, ...]:
        return self._whole.opaque

    def has_file(self, path: str) -> bool:
        return self._whole.has_file(path) and not self._hides(path)

    def read(self, path: str) -> bytes:
        if self._hides(path):
            raise Unreadable("no such file or directory")
        return spliced(mask(self._whole.text(path)), self._cuts.get(path, ())).encode()
