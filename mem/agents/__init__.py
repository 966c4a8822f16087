"""What connects `mem` to other programs."""
