"""Questions to ask of a confidence ball. Their answers all hold whenever the ball covers."""
