"""Results in words and pictures. All of the wording is here, and none of the statistics."""
