"""C++, and headers, which may be in either language."""

import tree_sitter_cpp

from mem.source.languages.c_family import CReader

READER = CReader(tree_sitter_cpp.language())
