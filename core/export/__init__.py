"""What is handed over: reports, and code that runs without Logit Lab."""
