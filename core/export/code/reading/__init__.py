"""The start of an R or Python script, which reads the files as the app did."""
