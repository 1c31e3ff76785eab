"""Wide tables against ordinary ones. docs/benchmarks.md gives the method."""
