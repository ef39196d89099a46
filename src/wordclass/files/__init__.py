"""Files, threads and caches: nothing here knows about language."""
