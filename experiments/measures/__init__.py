"""The measures of the field, taken over the seeds of finished runs."""
