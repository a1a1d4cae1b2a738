"""Cases drawn from a network."""
