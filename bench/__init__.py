"""Speed, as ratios that are taken in one run. `make bench` runs them all."""
