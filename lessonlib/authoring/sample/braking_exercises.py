"""The exercises of 20_braking.ipynb: one of each kind, and a drill.

A solution is code, and the last name that it defines is the answer. It may use `np`.
Import only numpy and lessonlib.checking here, so that the exercises work in the web book too.
"""

from lessonlib.checking import Choice, Function, Lesson, Mistake, Number, Recipe

DOUBLE_SPEED = Choice(
    "double-speed",
    solution='answer = "c"',
    explanation="Doubling the speed doubles both factors of speed × speed.",
    hints=["Compare the rows for 30 and 60, and then those for 50 and 100."],
    mistakes=[  # one for each wrong option
        Mistake("same", "a", "A faster car has more energy for its brakes to take away."),
        Mistake("in-proportion", "b", "That would put the points on a straight line."),
        Mistake("cubed", "d", "That would need a third factor of speed."),
    ],
)

BRAKING_AT_80 = Number(
    "braking-at-80",
    solution="answer = 0.006 * 80**2",
    explanation="Square the speed, and then multiply by θ.",
    hints=["The model is θ × speed².", "Only the speed is squared."],
    mistakes=[
        Mistake("not-squared", 0.006 * 80, "You multiplied by the speed, and not by its square."),
        Mistake("doubled", 0.006 * 160, "You doubled the speed where the model squares it."),
        Mistake("all-squared", (0.006 * 80) ** 2, "You squared θ as well as the speed."),
    ],
    also=[38.6198],  # from the notebook's theta, which is not rounded
)

BRAKING_DISTANCE = Function(
    "braking-distance",
    solution="""
        def my_distance(speeds, theta):
            return theta * speeds**2
    """,
    explanation="numpy squares each entry of the array, so there is no need for a loop.",
    hints=["Do what you did by hand, with names for the numbers.", "A square is `** 2`."],
    mistakes=[  # each is known by what it returns, however the learner writes it
        Mistake("not-squared", lambda speeds, theta: theta * speeds, "The speed is not squared."),
        Mistake("all-squared", lambda speeds, theta: (theta * speeds) ** 2, "θ is squared too."),
    ],
    # The arguments to try an answer on, for 3 to 12 rows and 2 to 4 columns.
    probe=lambda rng, rows, columns: (rng.uniform(10, 120, rows), rng.uniform(0.003, 0.009)),
)

LESSON = Lesson("20 · Braking", [DOUBLE_SPEED, BRAKING_AT_80, BRAKING_DISTANCE])

# A drill is a Function exercise, worked by hand on new numbers each time.
RECIPES = [
    Recipe(
        "braking-distance",
        "With θ = {theta}, what are the braking distances at the speeds {speeds}?",
        lambda rng: (10 * rng.integers(2, 12, 2), rng.integers(4, 9) / 1000),
    )
]
