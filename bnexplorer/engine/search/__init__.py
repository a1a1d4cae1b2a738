"""Searching for the arcs that explain a table best."""
