"""Many runs side by side: which to make, and the processes and machines that make them."""
