"""The browser player and the studio."""
