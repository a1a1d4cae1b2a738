"""Cases drawn from a network, and beliefs estimated from them."""
