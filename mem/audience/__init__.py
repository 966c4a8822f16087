"""What an agent, or the public, may see of a knowledge base."""
