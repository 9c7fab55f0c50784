"""A sharper test for a funnel, for when Breusch–Pagan's leaves it in doubt."""

import warnings

import numpy as np

from lessonlib.maths import Array

NORMAL_DISPERSION = 2  # the variance of a squared normal draw, over its squared mean
MOST_DISPERSION = 2.7  # two standard errors above that, at 200 rows


def likelihood_ratio(r: Array, z: Array) -> float | None:
    """The p-value for an SD that is a straight line in z, or None if the tails are too heavy.

    The squares of normal noise follow a gamma law. Its likelihood makes more of the quiet end of a
    funnel than a correlation does, but a few wild rows would fool it.
    """
    from scipy.stats import chi2
    from statsmodels.genmod.families import Gamma, links
    from statsmodels.genmod.generalized_linear_model import GLM

    squares = (r / np.abs(r).max()) ** 2
    squares = squares / squares.mean() + 1e-9  # a gamma draw is never exactly zero
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # the root could reach zero, and then the fit is not used
        family = Gamma(links.Sqrt(), check_link=False)
        fit = GLM(squares, np.column_stack([np.ones(len(z)), z]), family).fit([1, 0], maxiter=30)
    gain = family.deviance(squares, squares.mean()) - fit.deviance
    if not (fit.converged and gain > 0 and fit.scale <= MOST_DISPERSION):
        return None
    return float(chi2.sf(gain / max(fit.scale, NORMAL_DISPERSION), 1))
