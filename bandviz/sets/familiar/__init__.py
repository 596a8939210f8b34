"""The bands that other software draws."""
