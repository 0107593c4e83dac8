"""Pictures, recordings and sound, decoded and fitted to the displays."""
