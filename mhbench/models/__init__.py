"""The models, and the one path by which studies, `fit` and the estimators train them."""
