"""Rules, the engine that runs them, and the formats of their findings."""
