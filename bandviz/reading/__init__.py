"""Tables as people save them. What is ambiguous is asked about, never guessed in silence."""
