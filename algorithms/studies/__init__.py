"""Many ordinary runs, which differ in their seed, their k or their columns."""
