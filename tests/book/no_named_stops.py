"""Each kernel of the tests' book starts with this, since some lessons name thousands of frames."""

__import__("lessonlib.widgets").widgets.Slider.named_in = lambda *_: set()
