"""Match a table's columns to nodes and its cells to states."""
