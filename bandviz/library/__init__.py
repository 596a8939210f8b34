"""The calls that `import bandviz` offers. Nothing here imports Dash."""
