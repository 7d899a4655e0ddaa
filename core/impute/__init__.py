"""Multiple imputation: several complete versions of the training rows."""
