"""Truths, designs and noise, and the samples that come from them or from a user."""
