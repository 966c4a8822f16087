"""The knowledge base as a website."""
