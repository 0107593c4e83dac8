"""The local editor: its server and its page."""
