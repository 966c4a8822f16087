"""Each module has a `parse` from text to a tree of nodes, which raises ValueError on bad text."""
