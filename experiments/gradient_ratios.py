"""Print the gradient ELM's mean test RMSE as a share of each other method's, from a runs.csv."""

import sys

import pandas as pd
from scipy.stats import gmean

if __name__ == "__main__":
    runs = pd.read_csv(sys.argv[1])
    rmse = runs.pivot_table("test_rmse", "dataset", "method", sort=False)
    ratios = rmse.drop(columns="gradient").rdiv(rmse["gradient"], axis=0)
    ratios.loc["geometric mean"] = gmean(ratios)
    print(ratios.round(3).to_string())
