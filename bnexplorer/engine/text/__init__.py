"""Numbers and lists as people type and read them."""
