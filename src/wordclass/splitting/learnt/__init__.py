"""The splitter that a model learns from its corpus. training/splitting does the learning."""
