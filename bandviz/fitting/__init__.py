"""One set on one sample, and what is read from it: answers, slope, groups and residuals."""
