import numpy as np
import pytest
from scipy.special import expit
from sklearn.utils.estimator_checks import check_estimator

from jitpredict.learning.file_model import FileClassifier, file_classifier

pytestmark = pytest.mark.filterwarnings("error")


def test_passes_the_common_checks():
    results = check_estimator(FileClassifier(n_estimators=5), on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 40


def test_rare_faults_are_flagged_and_the_risk_stays_on_their_scale():
    random = np.random.default_rng(0)
    metrics = random.lognormal(3, 1, (2000, 4))
    faulty = random.random(2000) < expit(3 * np.log(metrics[:, 0]) - 13.5)
    model = file_classifier(0).fit(metrics[:1000], faulty[:1000])
    flagged, risk, truth = model.predict(metrics[1000:]), model.risk(metrics[1000:]), faulty[1000:]
    assert flagged[truth].mean() > 0.75
    assert flagged[~truth].mean() < 0.25
    assert risk.mean() == pytest.approx(truth.mean(), abs=0.03)
    assert (flagged == (risk > faulty[:1000].mean())).all()
