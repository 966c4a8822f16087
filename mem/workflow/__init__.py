"""Jobs that take several steps, built on the layers below."""
