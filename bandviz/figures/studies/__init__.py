"""The charts of each study."""
