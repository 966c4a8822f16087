"""Changes to pages as data, and the one transaction that applies them."""
