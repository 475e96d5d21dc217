"""scikit-learn's logistic regression with the inverse penalty `C`, refitted after each chunk on a window."""

import numpy as np
from numpy.typing import NDArray
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler, normalize

from protocol import Job, Labels, run
from refit import Matrix, Refit, Weights

# Rarer levels share one column: the default penalty is too weak to keep thousands of them from fitting noise.
MIN_LEVEL_ROWS = 20


class Logistic(Refit):
    features: ColumnTransformer | FunctionTransformer
    model: LogisticRegression

    def __init__(self, job: Job) -> None:
        super().__init__(job, hashed_words=2**18)

    def fit(self, rows: Matrix, targets: Labels, weights: Weights) -> None:
        self.features = self.table_features() if self.job.kind == "table" else self.word_features(rows)
        # The default of 100 iterations stops short on correlated columns.
        self.model = LogisticRegression(C=float(self.job.settings.get("C", 1)), max_iter=1000)
        self.model.fit(self.features.fit_transform(rows), targets, weights)

    def score(self, rows: Matrix) -> NDArray[np.float64]:
        return self.model.predict_proba(self.features.transform(rows))

    def table_features(self) -> ColumnTransformer:
        numbers = make_pipeline(SimpleImputer(keep_empty_features=True), StandardScaler())
        categories = OneHotEncoder(min_frequency=MIN_LEVEL_ROWS, handle_unknown="infrequent_if_exist")
        return ColumnTransformer([("categories", categories, self.categorical)], remainder=numbers)

    def word_features(self, window: Matrix) -> FunctionTransformer:
        # A word outside the window would get the weight 0, so leaving it out only saves time.
        seen = np.unique(window.indices)
        return FunctionTransformer(lambda rows: normalize(rows)[:, seen])


run(Logistic)
