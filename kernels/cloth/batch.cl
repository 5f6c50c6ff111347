// How many items of a list a work-item gathers at once.
//
// A cloth has too few particles to hide a GPU's memory latency, unless each has several loads under
// way. A batch therefore has no branch: past the list's end it loads the last item again, and gives
// that no weight.
#ifndef BATCH
#define BATCH 1
#endif
