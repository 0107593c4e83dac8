"""Videos, animations and stills, encoded and moved into place."""
