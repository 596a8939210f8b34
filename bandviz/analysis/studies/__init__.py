"""Coverage studies over many scenes, which can stop and resume anywhere."""
