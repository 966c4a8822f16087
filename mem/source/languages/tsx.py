"""TypeScript with JSX, where `<T>x` opens an element and is no cast."""

import tree_sitter_typescript

from mem.source.languages import ecmascript
from mem.source.languages.reader import Reader

READER = Reader(
    tree_sitter_typescript.language_tsx(),
    ecmascript.QUERY + ecmascript.JSX_QUERY,
    ecmascript.definitions,
)
