"""What `mem` keeps up by itself, and what later edits and merges have done to it."""
