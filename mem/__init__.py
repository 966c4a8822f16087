"""Keeps a project's Markdown memory true.

The interface is the `mem` command. The modules of this package are internal and may change.
"""
