"""The parts around the graph and the tabs."""
