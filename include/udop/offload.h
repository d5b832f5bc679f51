/* For programs built with udop-cc, which defines __UDOP_CC__. */
#ifndef UDOP_OFFLOAD_H
#define UDOP_OFFLOAD_H

#ifdef __cplusplus
extern "C" {
#endif

/* For all later loops, in place of UDOP_OFFLOAD_BLOCKS and UDOP_OFFLOAD_THREADS. 0 gives the default. */
void udop_offload_set_launch(int blocks, int threads);

/* Starts the GPU now, so that no loop has to pay for that. Gives 0 if no loop will leave the CPU. */
int udop_offload_start(void);

#ifdef __cplusplus
}
#endif
#endif
