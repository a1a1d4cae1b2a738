"""What shows a session: a Panel server or a notebook."""
