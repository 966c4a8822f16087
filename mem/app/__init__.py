"""One function for each thing that a user can do. The front ends call these, and nothing below."""
