"""Print one method's mean test RMSE as a share of each other's: ratios.py RUNS.csv METHOD"""

import sys

import pandas as pd
from scipy.stats import gmean

if __name__ == "__main__":
    runs, method = pd.read_csv(sys.argv[1]), sys.argv[2]
    rmse = runs.pivot_table("test_rmse", "dataset", "method", sort=False)
    ratios = rmse.drop(columns=method).rdiv(rmse[method], axis=0)
    ratios.loc["geometric mean"], ratios.loc["median"] = gmean(ratios), ratios.median()
    own = runs[runs.method == method].groupby("dataset").test_rmse
    ratios["mean RMSE"], ratios["worst / median"] = own.mean(), own.max() / own.median()
    print(ratios.round(3).to_string())
