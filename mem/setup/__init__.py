"""Starting a knowledge base, keeping its instructions current, and connecting other tools to it."""
