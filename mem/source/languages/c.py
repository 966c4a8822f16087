"""C."""

import tree_sitter_c

from mem.source.languages.c_family import CReader

READER = CReader(tree_sitter_c.language())
