"""From a file to a `Dataset`, its splits, and the preparation fitted on its training rows."""
