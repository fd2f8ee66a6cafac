"""Drawing in a journal's style. Nothing here knows a study."""
