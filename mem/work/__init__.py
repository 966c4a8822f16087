"""What agents and people do with the memory: remember, take tasks, record sessions, review."""
