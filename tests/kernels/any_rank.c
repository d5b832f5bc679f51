/// UDOP Ramp
/// Numbers its points from 0, in a shape that differs from token to token.
/// - double[shape...] out
/// PARAM int shape_rank = 2

/// KERNEL ramp
/// > Ramp
/// @cpu
/// SHAPE ramp_shape
void ramp(double* out, const long* shape, int shape_rank) {
    long points = 1;
    for (int axis = 0; axis < shape_rank; axis++) points *= shape[axis];
    for (long point = 0; point < points; point++) out[point] = (double)point;
}

void ramp_shape(long* shape, int shape_rank, long firing) {
    for (int axis = 0; axis < shape_rank; axis++) shape[axis] = axis == 0 ? firing + 1 : axis + 2;
}

/// UDOP Tally
/// Counts its points, each with a weight.
/// + double[shape...] in
/// + double weight = 1
/// - double total reduce(sum)
/// SPLIT shape

/// KERNEL tally
/// > Tally
/// @cpu
void tally(double* total, double weight, int shape_rank, const long* shape_begin, const long* shape_end) {
    for (int axis = 0; axis < shape_rank; axis++) weight *= (double)(shape_end[axis] - shape_begin[axis]);
    *total += weight;
}
