"""Each section is a function that measures something and returns its tables."""
