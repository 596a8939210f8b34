"""The cosmic microwave background case study: spectra, models and what the ball says of them."""
