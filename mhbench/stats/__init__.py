"""Statistical tests, as pure functions of arrays of losses: lower is always better."""
