"""Trains the parts that find noun phrases and names."""
