"""The knowledge base: its settings, its pages, and the links between them."""
