"""The model specification, the methods that fit it, and the fitted model."""
