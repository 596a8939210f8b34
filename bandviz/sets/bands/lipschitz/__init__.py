"""The band for curves of bounded slope."""
