"""The ROC page's tabs. Each is a function of the workspace and what the page has `ModelScores`."""
