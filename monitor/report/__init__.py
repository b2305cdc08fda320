"""A meeting's result as a file for people or for other programs."""
