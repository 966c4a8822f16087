"""Brings notes in from other systems. Each format is a reader; one pipeline does the rest."""
