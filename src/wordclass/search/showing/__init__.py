"""What a search found, as text, as a table for programs, or as a page."""
