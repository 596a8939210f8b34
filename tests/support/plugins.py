"""A plug-in file whose band, left alone, is Bonferroni's."""

STRIP = """
import bandviz
from scipy.special import ndtri

def quantile(level, n):
    return -ndtri((1 - level) / (2 * n))

@bandviz.register
def my_strip(x, y, level, sigma, stretch=1.0):
    if stretch > 10:
        raise ValueError("too far")
    width = stretch * quantile(level, len(x)) * sigma
    return y - width, y + width
"""
