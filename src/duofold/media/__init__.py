"""Pictures and recordings in; video and stills out."""
