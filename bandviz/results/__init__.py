"""What every feature's result shares: its table, its files and its origin."""
