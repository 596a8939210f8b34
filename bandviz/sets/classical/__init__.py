"""Classical bands."""
