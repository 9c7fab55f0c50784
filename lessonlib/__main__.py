"""`python -m lessonlib`."""

from lessonlib.cli import main

main()
