"""The exercise of lesson 00."""

from lessonlib.checking import Lesson, Mistake, Number

FIRST_PRICE = Number(
    "first-price",
    solution="""
        hundreds = 2000 / 100
        answer = 84.23 + 18.34 * hundreds
    """,
    explanation=(
        "The line counts area in hundreds of square feet, and price in thousands of dollars."
    ),
    hints=["How many hundreds of square feet is the house?", "Put 20 in place of the area."],
    mistakes=[
        Mistake(
            "square-feet",
            84.23 + 18.34 * 2000,
            "You put in square feet, but the line counts area in hundreds of them.",
        ),
        Mistake(
            "thousands-of-feet",
            84.23 + 18.34 * 2,
            "You put in thousands of square feet, but the line counts hundreds.",
        ),
        Mistake(
            "no-intercept",
            18.34 * 20,
            "You multiplied by the slope, but left out the first number.",
        ),
    ],
    also=[451.0033],  # from the fit, before its coefficients are rounded
)

LESSON = Lesson("00 · Start here", [FIRST_PRICE])
