"""Dynamic networks: nodes that repeat over slices of time."""
