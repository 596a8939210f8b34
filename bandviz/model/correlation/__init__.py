"""Noise that is AR(1) in the order of x: how to simulate it, and how to estimate its ρ."""
