"""Learnt sentence ends. Only a model that has them imports this."""
