"""TypeScript."""

import tree_sitter_typescript

from mem.source.languages import ecmascript
from mem.source.languages.reader import Reader

READER = Reader(
    tree_sitter_typescript.language_typescript(), ecmascript.QUERY, ecmascript.definitions
)
