"""What shows a session: a Panel server, a notebook or a published page."""
