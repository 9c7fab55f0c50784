"""The verdict on linearity, in words."""

from lessonlib.models.diagnosis.bends import Bend
from lessonlib.models.diagnosis.features import FITTED
from lessonlib.models.diagnosis.results import Verdict
from lessonlib.models.diagnosis.rules import BEND, FEWEST_TO_TEST, TOO_FEW, listed, p_text
from lessonlib.models.diagnosis.shapes import KNOTS, Shape

_CANNOT_BEND = Verdict(
    "does not apply",
    "The model already gives each group of rows its own mean, so there is no curve to miss.",
)


def judge_linearity(bends: list[Bend], spare: int, *, logistic: bool = False) -> Verdict:
    if not bends:
        return TOO_FEW if spare < FEWEST_TO_TEST else _CANNOT_BEND
    real = [bend for bend in bends if bend.is_real]
    first = (real or bends)[0]
    result = f"{first.statistic}, {p_text(first.p_value)}"
    if first.is_retested:
        result += ", allowing for the faults in the noise"
    if first.looks > 1 and first.p_value >= 0.0001:
        result += f"{' and' if first.is_retested else ', allowing'} for the other shapes tried"
    if not real:
        evidence = f"The likeliest missing shape is {first.shape} ({result})."
        if first.p_value < BEND.alpha:
            evidence += _size(first, logistic)
        return BEND.acquit(first.p_value, first.size, evidence, spare)
    suspects = tuple(dict.fromkeys(name for bend in real for name in bend.shape.names))
    return Verdict(
        "violated",
        _summary([bend.shape for bend in real], "log odds" if logistic else "residuals"),
        f"Adding {first.shape} gives {result}.{_size(first, logistic)}",
        f"{_remedy(first.shape, logistic)} Then diagnose the new fit.",
        first.p_value,
        first.size,
        suspects,
    )


def _size(bend: Bend, logistic: bool) -> str:
    if bend.size > 100:
        return ""
    unit = "in log odds" if logistic else "times the noise's"
    return f" The part that the model misses has an SD of {bend.size:.2f} {unit}."


def _summary(shapes: list[Shape], subject: str) -> str:
    curved = tuple(dict.fromkeys(s.names[0] for s in shapes if s.kind in {"power", *KNOTS}))
    sentences = [f"The {subject} curve along {listed(curved)}."] if curved else []
    for shape in shapes:
        if shape.kind == "product":
            sentences.append("The effect of {} changes with {}.".format(*shape.names))
        elif shape.kind == "step":
            sentences.append(f"The {subject} take {shape}.")
        elif shape.kind == "intercept":
            sentences.append("The data does not pass through the origin, as the model must.")
    return " ".join(sentences)


def _remedy(shape: Shape, logistic: bool) -> str:
    if shape.kind == "intercept":
        return "Leave out intercept=False."
    if shape.kind == "product":
        by_level = any(feature.levels for feature in shape.features)
        columns = "a product column for each level" if by_level else "their product as a column"
        return f"Allow for {shape}, by adding {columns}."
    if shape.kind == "step":
        return "Ask what changes there, and add an indicator column for the rows beyond it."
    if shape.kind == "wave":
        return f"Add a spline of {shape.names[0]}, or a sine and a cosine if the pattern repeats."
    if shape.names == (FITTED,):
        other = "logarithms of skewed features" if logistic else "a log or root of the target"
        return f"Try {other}, or add squares and interactions of the features."
    feature = shape.features[0]
    addition = f"powers or a spline of {feature.name}" if shape.kind == "spline" else shape
    can_log = feature.values.min() > 0 and not feature.is_date
    return f"Add {addition} to the features{', or try its log or root' if can_log else ''}."
