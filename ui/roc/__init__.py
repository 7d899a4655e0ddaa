"""The ROC page's tabs. Each is a function of the workspace and the `ModelScores`."""
