"""Finding pages, and saying whether to trust them."""
