"""Cluster and classify a table with scikit-learn."""

import numpy as np
from sklearn import cluster, datasets, decomposition, ensemble, metrics, preprocessing, svm


def main():
    x, labels = datasets.make_classification(30_000, 40, n_informative=12, random_state=0)
    x = preprocessing.QuantileTransformer(random_state=0).fit_transform(x)
    parts = decomposition.PCA(12).fit_transform(x)
    groups = cluster.KMeans(12, n_init=2, random_state=0).fit_predict(parts)
    score = metrics.silhouette_score(parts[:4000], groups[:4000])
    forest = ensemble.RandomForestClassifier(12, random_state=0).fit(parts, labels)
    machine = svm.SVC().fit(parts[:3000], labels[:3000])
    return score + np.mean(forest.predict(parts[:3000]) == machine.predict(parts[:3000]))
