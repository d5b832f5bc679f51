/* A source that takes microseconds for a token, and a sink that takes milliseconds. */
#include <stdio.h>
#include <unistd.h>

enum { page = 4096 };

void print_peak_memory(const char* who) {
    FILE* status = fopen("/proc/self/status", "r");
    char line[256];
    long kibibytes = 0;
    while (fgets(line, sizeof line, status))
        if (sscanf(line, "VmHWM: %ld", &kibibytes) == 1) printf("%s %ld\n", who, kibibytes);
    fclose(status);
}

/// UDOP Flood
/// Writes to each page, which makes it resident.
/// - uint8[1048576] out
/// PARAM string who = source
/// KERNEL flood
/// > Flood
/// @cpu
/// FINISH print_peak_memory
void flood(unsigned char* out, long firing) {
    for (long n = 0; n < 1048576; n += page) out[n] = (unsigned char)firing;
}

/// UDOP Drain
/// + uint8[N] in
/// PARAM string who = sink
/// KERNEL drain
/// > Drain
/// @cpu
/// FINISH print_peak_memory
int drain(const unsigned char* in, long N, long firing) {
    usleep(5000);
    for (long n = 0; n < N; n += page)
        if (in[n] != (unsigned char)firing) return -1;
    return 0;
}
