"""The parts from which `mem.site.html` writes a page."""
