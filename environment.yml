# conda-forge gives Python, and pip the rest, since the libraries' conda builds follow later.
name: lessonlib
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.15
  - pip
  - pip:
      - --editable .[book]
