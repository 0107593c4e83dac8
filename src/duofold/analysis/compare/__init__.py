"""`compare`: scoring candidates against a reference."""
