"""From a study's settings to runs: the plan, the runner and the store."""
