"""The arithmetic behind the lessons, and what a teacher needs to set homework."""
