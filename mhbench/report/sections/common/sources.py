"""The sources of the tests."""

SOURCES = {
    "wilcoxon": "Wilcoxon, F. (1945). Individual comparisons by ranking methods. "
    "Biometrics Bulletin 1(6), 80–83.",
    "holm": "Holm, S. (1979). A simple sequentially rejective multiple test procedure. "
    "Scandinavian Journal of Statistics 6(2), 65–70.",
    "nadeau": "Nadeau, C. and Bengio, Y. (2003). Inference for the generalization error. "
    "Machine Learning 52, 239–281.",
    "diebold": "Diebold, F. X. and Mariano, R. S. (1995). Comparing predictive accuracy. "
    "Journal of Business & Economic Statistics 13(3), 253–263.",
    "lazarus": "Lazarus, E., Lewis, D. J., Stock, J. H. and Watson, M. W. (2018). HAR inference: "
    "recommendations for practice. Journal of Business & Economic Statistics 36(4), 541–559.",
    "kunsch": "Künsch, H. R. (1989). The jackknife and the bootstrap for general stationary "
    "observations. The Annals of Statistics 17(3), 1217–1241.",
    "demsar": "Demšar, J. (2006). Statistical comparisons of classifiers over multiple data sets. "
    "Journal of Machine Learning Research 7, 1–30.",
    "lei": "Lei, J., G'Sell, M., Rinaldo, A., Tibshirani, R. J. and Wasserman, L. (2018). "
    "Distribution-free predictive inference for regression. Journal of the American Statistical "
    "Association 113(523), 1094–1111.",
    "shap": "Lundberg, S. M. and Lee, S.-I. (2017). A unified approach to interpreting model "
    "predictions. Advances in Neural Information Processing Systems 30, 4765–4774.",
    "kudela": "Kudela, J. (2022). A critical problem in benchmarking and analysis of evolutionary "
    "computation methods. Nature Machine Intelligence 4, 1238–1245.",
}
SECOND_LEVELS = {
    "variance-components": [],
    "nadeau-bengio": ["nadeau"],
    "diebold": ["diebold", "lazarus"],
    "paired": [],
    "jackknife": ["kunsch"],
}
"""The sources of each test behind a double sign."""
