"""One typed language with functions as values, conditions, folds, recursion and tables."""
