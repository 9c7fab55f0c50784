"""For the author of a course: a sample to start from, and the checks to run on it."""
