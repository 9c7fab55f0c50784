"""The exercises of lesson 09."""

from lessonlib.checking import Choice, Lesson, Mistake, Number

_SLOPE = 179.6 / 13.2
_INTERCEPT = 57.8 - 3 * _SLOPE
_MISCOPIED = "That figure comes from a write-up that has Σxy = 1912.0. Add up the xy column again."
_ROUNDED_EARLY = (
    "Your method is right, but you rounded on the way. Keep all your digits until the end."
)

SLOPE = Number(
    "ads-slope",
    solution="""
        x_bar, y_bar = 30 / 10, 578 / 10
        s_xy = 1913.6 - 10 * x_bar * y_bar
        s_xx = 103.2 - 10 * x_bar**2
        answer = s_xy / s_xx
    """,
    explanation=(
        "Subtracting the means' share turns the raw sums into Sxy and Sxx, whose ratio is the "
        "slope."
    ),
    hints=["Find the two means first.", "The top is Σxy − n·x̄·ȳ, and the bottom is Σx² − n·x̄²."],
    mistakes=[
        Mistake("miscopied-sum", 178 / 13.2, _MISCOPIED),
        Mistake(
            "no-intercept",
            1913.6 / 103.2,
            "You did not subtract the means' share, so that is the slope of a line through the "
            "origin.",
        ),
        Mistake(
            "ratio-of-totals",
            578 / 30,
            "That is total sales over total spend. A slope compares changes.",
        ),
        Mistake("upside-down", 1 / _SLOPE, "Your fraction is upside down."),
        Mistake(
            "n-left-out",
            (1913.6 - 3 * 57.8) / (103.2 - 9),
            "The products of the means each need multiplying by n.",
        ),
        Mistake(
            "sums-for-means",
            (1913.6 - 30 * 578) / (103.2 - 900),
            "You subtracted products of the sums. The formula has n times products of the means.",
        ),
        Mistake(
            "sums-for-means",
            (1913.6 - 10 * 30 * 578) / (103.2 - 9000),
            "You put in the sums where the formula has the means.",
        ),
        Mistake(
            "mean-not-squared",
            179.6 / (103.2 - 30),
            "The mean of x is not squared in your divisor.",
        ),
        Mistake(
            "mixed-ddof",
            _SLOPE * 10 / 9,
            "`np.cov` divides by n − 1 and `np.var` by n. Use the same in both.",
        ),
        Mistake(
            "mixed-ddof",
            _SLOPE * 9 / 10,
            "Your covariance divides by n and your variance by n − 1. Use the same in both.",
        ),
        Mistake("intercept-for-slope", _INTERCEPT, "That is the intercept."),
        Mistake(
            "standardised",
            _SLOPE * 1.32**0.5,
            "That is the slope for standardised spend. Convert it back.",
        ),
        Mistake(
            "end-points", 49 / 3.6, "That uses only the first and last weeks. It is close by luck."
        ),
    ],
)

INTERCEPT = Number(
    "ads-intercept",
    solution="""
        slope = (1913.6 - 10 * 3 * 57.8) / (103.2 - 10 * 3**2)
        answer = 57.8 - slope * 3
    """,
    explanation=(
        "The line passes through the point of means, so walk back from there to zero spend."
    ),
    hints=[
        "Which point does every least-squares line pass through?",
        "θ₀ = ȳ − θ₁x̄, with the slope unrounded.",
    ],
    mistakes=[
        Mistake("miscopied-sum", 57.8 - 3 * 178 / 13.2, _MISCOPIED),
        Mistake("miscopied-sum", 17.36, _MISCOPIED),
        Mistake("rounded-early", 57.8 - 3 * 13.61, _ROUNDED_EARLY),
        Mistake(
            "walked-forward",
            57.8 + 3 * _SLOPE,
            "You added the slope's share. Going back to zero spend takes it away.",
        ),
        Mistake(
            "sums-for-means",
            578 - 30 * _SLOPE,
            "You put in the sums where the formula has the means.",
        ),
        Mistake("means-swapped", 3 - 57.8 * _SLOPE, "You swapped the two means."),
        Mistake(
            "mean-sales",
            57.8,
            "That is the line's height at the mean spend. The intercept is its height at zero.",
        ),
        Mistake(
            "mean-left-out",
            57.8 - _SLOPE,
            "You went back by one unit of spend, and not all the way from the mean.",
        ),
        Mistake("slope-for-intercept", _SLOPE, "That is the slope."),
    ],
)

RMSE = Number(
    "ads-rmse",
    solution="""
        mse = 7.9515 / 10
        answer = np.sqrt(mse)
    """,
    explanation=(
        "Average the squares over the ten weeks, and take the root to get back to thousands of "
        "dollars."
    ),
    hints=[
        "That sum is SS_res. Turn it into the MSE first.",
        "Divide by n, and then take the square root.",
    ],
    mistakes=[
        Mistake(
            "miscopied-figure",
            0.83,
            "A write-up of this example gives that figure, but these residuals do not. Work it "
            "out from the sum.",
        ),
        Mistake("no-root", 0.79515, "That is the MSE, which is in squared units."),
        Mistake(
            "sum-for-mean", 7.9515**0.5, "You took the root of the sum, without dividing by n."
        ),
        Mistake(
            "root-too-early",
            7.9515**0.5 / 10,
            "You took the root before dividing by n. The mean goes inside it.",
        ),
        Mistake(
            "residual-standard-error",
            (7.9515 / 8) ** 0.5,
            "Dividing by n − 2 gives the residual standard error. The RMSE is a plain mean.",
        ),
        Mistake(
            "n-minus-one", (7.9515 / 9) ** 0.5, "You divided by n − 1. The RMSE is a plain mean."
        ),
        Mistake(
            "dollars",
            1000 * 0.79515**0.5,
            "That is in dollars, and the question asks for thousands.",
        ),
    ],
)

FORECAST = Number(
    "ads-forecast",
    solution="""
        thousands = 5000 / 1000
        answer = 16.9818 + 13.6061 * thousands
    """,
    explanation="Spend goes in as thousands of dollars, and sales come out the same way.",
    hints=[
        "In what unit does the line take spend?",
        "Put x = 5 into θ₀ + θ₁x, with the coefficients unrounded.",
    ],
    mistakes=[
        Mistake("miscopied-sum", 84.76, _MISCOPIED),
        Mistake("rounded-early", 16.98 + 13.61 * 5, _ROUNDED_EARLY),
        Mistake(
            "spend-in-dollars",
            _INTERCEPT + 5000 * _SLOPE,
            "You put in dollars, but the line takes spend in thousands.",
        ),
        Mistake(
            "dollars",
            1000 * (_INTERCEPT + 5 * _SLOPE),
            "That is in dollars, and the question asks for thousands.",
        ),
        Mistake("no-intercept", 5 * _SLOPE, "You left out the intercept."),
        Mistake(
            "parameters-swapped",
            _SLOPE + 5 * _INTERCEPT,
            "You swapped the slope and the intercept.",
        ),
        Mistake(
            "from-the-curve", 83.109, "That comes from a curve. This question asks about the line."
        ),
    ],
)

MARGIN = Choice(
    "ads-margin",
    solution='answer = "c"',
    explanation="One new week has its own noise, on top of the doubt about where the line lies.",
    hints=[
        "Is the owner asking about an average week, or one particular week?",
        "Only one of these margins includes that week's own noise and the doubt about the line.",
    ],
    mistakes=[
        Mistake(
            "rmse-as-margin",
            "a",
            "That is a typical miss on weeks that the line has seen. New weeks often miss by more.",
        ),
        Mistake(
            "mean-for-one-case",
            "b",
            "That covers the average of many such weeks. A single week has noise of its own.",
        ),
        Mistake(
            "slope-error-as-margin",
            "d",
            "That is the doubt about the slope, and it is not even in units of sales.",
        ),
    ],
)

RESIDUALS = Choice(
    "ads-residuals",
    solution='answer = "d"',
    explanation="They are negative at both ends and positive in between.",
    hints=[
        "Read down the column, looking only at the signs.",
        "Where is the line too high, and where too low?",
    ],
    mistakes=[
        Mistake(
            "high-r-squared-means-no-pattern",
            "a",
            "R² says that the residuals are small. It says nothing about their pattern, so read "
            "their signs.",
        ),
        Mistake(
            "funnel",
            "b",
            "In a funnel the sizes grow, and the signs are mixed. Compare the first week with the "
            "last.",
        ),
        Mistake(
            "trend",
            "c",
            "Least squares never leaves a straight-line trend against its own feature.",
        ),
    ],
)

CAUSE = Choice(
    "ads-cause",
    solution='answer = "b"',
    explanation="A budget chosen at random cannot follow the calendar, or any other confounder.",
    hints=["What stops us from separating spend and time?", "Which option makes them move apart?"],
    mistakes=[
        Mistake(
            "more-of-the-same",
            "a",
            "Spend and time would still move in step, however many weeks there were.",
        ),
        Mistake("significance-is-cause", "c", "The calendar would get exactly the same p-value."),
        Mistake(
            "ridge-decides",
            "d",
            "The penalty would split the credit by its own rule, with no evidence from the data.",
        ),
    ],
)

INTERCEPT_CLAIM = Choice(
    "ads-intercept-claim",
    solution='answer = "a"',
    explanation=(
        "Two models that both fit closely disagree widely at zero spend. That is the mark of an "
        "extrapolation."
    ),
    hints=[
        "What is the smallest budget in the data?",
        "Compare the line and the curve at zero spend.",
    ],
    mistakes=[
        Mistake(
            "intercept-as-fact",
            "b",
            "The curve fits better and gives quite another figure. What does the data itself say "
            "about zero spend?",
        ),
        Mistake(
            "trusts-the-curve",
            "c",
            "The curve fits better where there is data, but at zero it is guessing too.",
        ),
        Mistake(
            "no-ads-no-sales",
            "d",
            "Shops do sell without advertising, and nothing here suggests otherwise.",
        ),
    ],
)

LESSON = Lesson(
    "09 · A worked example",
    [SLOPE, INTERCEPT, RMSE, FORECAST, MARGIN, RESIDUALS, CAUSE, INTERCEPT_CLAIM],
)
