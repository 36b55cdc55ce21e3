"""Bender's Value of an Acceptable Risk Level: where a metric's risk rises past the average risk."""

import warnings

import numpy as np
from scipy.special import logit
from scipy.stats import fisher_exact, norm
from statsmodels.discrete.discrete_model import Logit


def varl(values: np.ndarray, faulty: np.ndarray, significance: float = 0.05) -> float:
    """The threshold of one metric, or NaN unless risk rises with it significantly (one-tailed).

    The base probability is the share of faulty rows.
    """
    if faulty.all() or not faulty.any() or values[faulty].max() <= values[~faulty].min():
        return np.nan
    if values[~faulty].max() <= values[faulty].min():
        threshold, p_value = _separating(values, faulty)
    else:
        threshold, p_value = _regressed(values, faulty)
    return threshold if p_value <= significance else np.nan


def _regressed(values: np.ndarray, faulty: np.ndarray) -> tuple[float, float]:
    # Scaling keeps Newton's method stable on metrics in the millions, and cancels out of the result.
    # Medians, because one generated file would squeeze all the others into a point.
    centre = np.median(values)
    spread = np.median(np.abs(values - centre)[values != centre])
    base = logit(faulty.mean())
    model = Logit(
        faulty.astype(float),
        np.column_stack([np.ones(len(values)), (values - centre) / spread]),
        check_rank=False,
    )
    # A far outlier overflows exp() harmlessly, and convergence is checked below.
    with warnings.catch_warnings(action="ignore"):
        try:
            fit = model.fit(start_params=[base, 0], maxiter=100, disp=False)
        except np.linalg.LinAlgError:
            return np.nan, 1.0
        intercept, slope = fit.params
        if not fit.mle_retvals["converged"] or not slope > 0:
            return np.nan, 1.0
        return float(centre + spread * (base - intercept) / slope), float(norm.sf(fit.tvalues[1]))


def _separating(values: np.ndarray, faulty: np.ndarray) -> tuple[float, float]:
    """No clean row lies above a faulty one, so the slope is infinite: cut at the boundary, test exactly."""
    boundary = values[~faulty].max()
    # Rows on the boundary may be of both classes. They go to the side that their own risk puts them on.
    above = values >= boundary if faulty[values == boundary].mean() > faulty.mean() else values > boundary
    counts = [[np.count_nonzero(side & kind) for kind in (faulty, ~faulty)] for side in (above, ~above)]
    threshold = (values[~above].max() + values[above].min()) / 2
    return float(threshold), float(fisher_exact(counts, alternative="greater").pvalue)
