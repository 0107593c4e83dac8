"""`Scene`: every option, declared once."""
