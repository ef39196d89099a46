"""Bridges to NLTK, spaCy, data frames and Spark. None of them is a dependency."""
