"""Runs a model file: features, the word encoder and its cache, the network and decoding."""
