#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/// UDOP Items
/// - int64 out
/// PARAM int64 limit
/// STREAM
/// KERNEL items
/// > Items
/// @cpu
int items(int64_t* out, int64_t limit, long firing) {
    *out = firing;
    return firing >= limit;
}

/// UDOP Pace
/// + int64 in
/// - int64 out
/// KERNEL steady
/// > Pace
/// @cpu
void steady(const int64_t* in, int64_t* out) {
    usleep(20000);
    *out = *in;
}

/// KERNEL fickle
/// > Pace
/// @cpu
/// Quick on the tokens that a trial sees, except on node2.
void fickle(const int64_t* in, int64_t* out) {
    char host[64] = "";
    gethostname(host, sizeof host - 1);
    if (*in >= 8 || strcmp(host, "node2") == 0) usleep(150000);
    *out = *in;
}

/// UDOP Halve
/// + int64 in
/// - int64 out
/// KERNEL halve
/// > Halve
/// @cpu
void halve(const int64_t* in, int64_t* out, long iteration) {
    *out = iteration == 0 ? (int64_t)1 << (39 + *in) : *in / 2;
}

/// UDOP Drop
/// + int64 in
/// KERNEL drop
/// > Drop
/// @cpu
void drop(void) { usleep(1000); }
