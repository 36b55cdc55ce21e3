"""The short head of a ranking of files, which is all that is called fault-prone."""

import numpy as np

from jitpredict.files.fitting import Verdicts

_ONE_IN, _FEWEST, _MOST = 5, 5, 50


def shortlist(judged: Verdicts, sizes: np.ndarray) -> Verdicts:
    """Only the riskiest of the flagged files stay flagged. Of two equally risky, the larger comes first."""
    room = min(max(len(sizes) // _ONE_IN, _FEWEST), _MOST)
    places = np.lexsort((-sizes, -judged.risks, ~judged.flagged)).argsort()
    return judged._replace(flagged=judged.flagged & (places < room))
