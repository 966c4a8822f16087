"""From a file's text to a `Document`. Nothing here knows of other files."""
