import numpy as np
import pytest
from sklearn.base import clone

from jitpredict.learning.bagging import BaggedTrees
from jitpredict.learning.classifiers import ColumnRanker
from jitpredict.learning.file_model import FileClassifier
from jitpredict.learning.harmony import HarmonySearchCV
from jitpredict.learning.space import Choice, Space
from jitpredict.learning.thresholds import ThresholdNaiveBayes, ThresholdVoting

RANDOM = np.random.default_rng(0)
X = RANDOM.random((200, 2))
Y = (X.sum(axis=1) + RANDOM.normal(0, 0.3, 200) > 1.3).astype(int)
WEIGHTS = Space({"class_weight": Choice((0.1, 0.8)), "max_depth": Choice((2, 3))})


@pytest.mark.parametrize(
    "words",
    [("clean", "buggy"), ("OK", "Defective"), ("clean", "broken"), ("no", "yes"), ("a", "b")],
    ids=str,
)
@pytest.mark.parametrize(
    "estimator",
    [
        ThresholdVoting(),
        ThresholdNaiveBayes(),
        FileClassifier(n_estimators=5),
        ColumnRanker(),
        BaggedTrees(n_estimators=2, random_state=0),
        BaggedTrees(class_weight=0.8, monotonic_cst=[1, 1], random_state=0),
        *(
            HarmonySearchCV(space=WEIGHTS, scoring=name, cv=2, hms=2, max_improvisations=1, random_state=0)
            for name in ("balance", "tuned-balance")
        ),
    ],
    ids=lambda estimator: type(estimator).__name__,
)
def test_words_predict_as_0_and_1_do(estimator, words):
    names = np.array(words)
    coded, worded = clone(estimator).fit(X, Y), clone(estimator).fit(X, names[Y])
    assert list(worded.classes_) == sorted(words)
    assert list(worded.predict(X)) == list(names[coded.predict(X)])
    faulty = sorted(words).index(words[1])
    assert list(worded.predict_proba(X)[:, faulty]) == list(coded.predict_proba(X)[:, 1])
