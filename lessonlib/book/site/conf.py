"""Sphinx's settings for the book."""

project = html_title = "Regression, step by step"
extensions = ["myst_nb", "sphinx-mathjax-offline"]
exclude_patterns = ["_static"]
myst_enable_extensions = ["dollarmath"]
nb_execution_mode = "off"
nb_merge_streams = True

html_theme = "furo"
html_static_path = ["_static"]
html_css_files = ["book.css"]
html_js_files = [("explorers.js", {"defer": "defer"})]
html_copy_source = html_show_copyright = html_show_sphinx = html_use_index = False
pygments_style, pygments_dark_style = "a11y-high-contrast-light", "a11y-high-contrast-dark"
