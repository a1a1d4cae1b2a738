"""Other programs' files of networks, one module a format."""
