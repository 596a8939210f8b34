"""How an object declares its parameters, once for sliders, links, flags, decks and docs."""
