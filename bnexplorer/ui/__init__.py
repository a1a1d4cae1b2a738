"""The page: its parts, each with its script, and the hosts that show them."""
