"""One module for each page, with its `PAGE` and its endpoints."""
