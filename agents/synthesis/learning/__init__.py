"""What is learned from searches: rules, repairs, new operations, and what to try first."""
