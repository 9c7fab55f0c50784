"""What each mistake's name means. A record holds the name alone."""

from lessonlib.checking import Choice
from lessonlib.checking.exercise import Exercise

# The checker finds these in any exercise, and words each to fit the answer in front of it.
GENERAL = {
    "absolute-value": "The result is the right one without its sign.",
    "array-as-condition": "An array was given to `if`, `max` or `min`, which take single numbers.",
    "averaged": "The result is the mean of the right values, where each was wanted.",
    "broadcast": "numpy paired every entry with every other, as when a column meets a vector.",
    "caret": "`^` was written for a power, which in Python is `**`.",
    "collapsed": "A sum, mean or product merged the entries into one number.",
    "column-count": "The columns or the entries were counted, and not the rows.",
    "constant-factor": "The result is a constant multiple of the right one.",
    "dimensions": "An array did not have the number of dimensions that the code expected.",
    "divided-by-n": "There is a division by n too many.",
    "extra-values": "The right result was returned along with something else.",
    "factor-of-n": "The result grows with n, as when a sum stands where a mean belongs.",
    "first-missing": "The first entry is missing.",
    "first-only": "Only the first entry was worked out.",
    "first-row-only": "Only the first row affects the result.",
    "fixed-size": "It works for one size of input alone.",
    "flattened": "A call with no `axis` flattened the result.",
    "ignored-argument": "An argument has no effect on the result.",
    "ignored-row": "The first or the last row has no effect on the result.",
    "index-out-of-range": "An index ran past the end.",
    "integer-array": "Fractions were put into an array of integers.",
    "interrupted": "The code was interrupted, perhaps in a loop that never ends.",
    "last-missing": "The last entry is missing.",
    "last-only": "Only the last entry was kept.",
    "last-row-only": "Only the last row affects the result.",
    "missing-operator": "Round brackets follow a number or an array, with no `*` between.",
    "n-minus-one": "n and n − 1 were confused.",
    "no-return": "The function returns nothing, for some inputs or for all.",
    "no-such-name": "The code asked for a method or an attribute that does not exist.",
    "not-a-whole-number": "An array or a decimal stands where a count, index or axis belongs.",
    "not-averaged": "The values are right, but their mean was wanted.",
    "not-called": "A function was used as if it were its result.",
    "not-finite": "The result holds NaN or infinity.",
    "not-summed": "The values are right, but they were not added up.",
    "notebook-variable": "The function takes data from the notebook, and not from its arguments.",
    "offset": "The result is out by the same amount throughout.",
    "one-entry": "Everything is right except one entry or column.",
    "one-minus": "The result is one minus the right one.",
    "one-number-function": "A function that takes a single number was given an array.",
    "one-term": "The term in one of the arguments is missing or wrong.",
    "order": "The numbers are right, but in the wrong order.",
    "power-of-ten": "The answer is out by a power of ten, perhaps through its units.",
    "print-for-return": "The function prints its result, and returns nothing.",
    "scaled-argument": "One argument has a stray factor.",
    "scaled-rows": "Each row is a multiple of the right one, as if divided by the wrong number.",
    "shape": "The result has the wrong shape.",
    "shape-argument": "A shape was given as two arguments, where it should be one.",
    "shape-mismatch": "The code stopped because two arrays' shapes do not fit.",
    "sign": "The size is right, and the sign is wrong.",
    "signature": "The function does not take the arguments that the question gives it.",
    "slightly-off": "The answer is within half a per cent, as after rounding along the way.",
    "square-root": "The result is the square root of the right one.",
    "squared": "The result is the square of the right one.",
    "summed": "The result is the sum of the right values, where each was wanted.",
    "swapped-arguments": "It would be right if some of the arguments changed places.",
    "transposed": "The result is the transpose of the right one.",
    "undefined-name": "The code uses a name that has no value.",
    "upside-down": "The result is one over the right one.",
    "whole-numbers": "The result was cut to whole numbers.",
}


def explain(exercise: Exercise, mistake: str) -> str | None:
    """What a listed mistake tells the learner, or else what a general one means."""
    listed = [each for each in exercise.mistakes if each.name == mistake]
    if isinstance(exercise, Choice):
        return " ".join(f"Option {each.answer}. {each.message}" for each in listed) or None
    return " Or: ".join(dict.fromkeys(each.message for each in listed)) or GENERAL.get(mistake)
