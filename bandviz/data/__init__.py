"""A user's own observations: checking, pooling, their noise, and simulation from their fit."""
