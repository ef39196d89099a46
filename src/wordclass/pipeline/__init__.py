"""The one way from text to tags, and why a word got its tag."""
