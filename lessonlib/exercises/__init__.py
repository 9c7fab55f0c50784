"""Our own exercises, one module for each lesson. `notebooks/lessonlib.toml` lists them."""
