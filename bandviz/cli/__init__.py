"""The `bandviz` command."""
