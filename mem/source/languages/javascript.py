"""JavaScript, which may hold JSX."""

import tree_sitter_javascript

from mem.source.languages import ecmascript
from mem.source.languages.reader import Reader

READER = Reader(
    tree_sitter_javascript.language(),
    ecmascript.QUERY + ecmascript.JSX_QUERY,
    ecmascript.definitions,
)
