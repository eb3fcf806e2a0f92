// Of carbon-14, in years.
const double kHalfLife = 5700.0lf;
