"""The memory as tools for an agent's client."""
