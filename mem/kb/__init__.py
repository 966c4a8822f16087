"""Bytes to `Document` to `Page` to `KnowledgeBase`: the model that everything else shares."""
