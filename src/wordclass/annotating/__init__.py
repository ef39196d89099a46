"""Features and lemmas: predicted after the label, given it, and only when they are read."""
