"""Networks, their nodes, findings and beliefs, as immutable values."""
