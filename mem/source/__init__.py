"""What the source tree and its history say."""
