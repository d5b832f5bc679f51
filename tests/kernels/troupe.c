#define _GNU_SOURCE
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/// UDOP Ticks
/// - int64 out
/// PARAM int64 limit
/// PARAM int microseconds = 0
/// STREAM
/// KERNEL ticks
/// > Ticks
/// @cpu
int ticks(long* out, long firing, long limit, int microseconds) {
    if (microseconds > 0) usleep(microseconds);
    *out = firing;
    return firing >= limit;
}

/// UDOP Actor
/// On token 3 it says "acting" with its process id, and does as it is told.
/// + int64 in
/// - int64 out
/// PARAM string how = "nothing"
/// EFFECTS
/// KERNEL actor
/// > Actor
/// @cpu
int actor(const long* in, long* out, const char* how) {
    *out = *in;
    if (!strcmp(how, "chatter")) printf("token %ld\n", *in);
    if (*in != 3 || !strcmp(how, "nothing") || !strcmp(how, "chatter")) return 0;
    printf("acting %d\n", getpid());
    if (!strcmp(how, "describe")) {
        cpu_set_t mask;
        sched_getaffinity(getpid(), sizeof mask, &mask);
        printf("cpus %d, GPUs %s\n", CPU_COUNT(&mask), getenv("CUDA_VISIBLE_DEVICES") ?: "all");
    }
    fflush(stdout);
    if (!strcmp(how, "abort")) abort();
    if (!strcmp(how, "kill")) raise(SIGKILL);
    if (!strcmp(how, "quit")) _exit(0);
    while (!strcmp(how, "hang")) pause();
    return strcmp(how, "fail") ? 0 : -1;
}

/// UDOP Tally
/// + int64 in
/// KERNEL tally
/// > Tally
/// @cpu
/// FINISH tally_finish
static long tallied;
void tally(const long* in) { tallied = *in + 1; }
void tally_finish(int stopped) { printf("%s after %ld\n", stopped ? "stopped" : "finished", tallied); }
