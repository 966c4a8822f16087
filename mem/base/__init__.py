"""What everything else stands on: errors, files, git, trees, the cache and secrets."""
