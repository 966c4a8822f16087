"""The command line: thin commands, one error boundary, and all printing for people."""
