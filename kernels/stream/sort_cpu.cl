// The sort for a CPU, where one work-item has a core to itself and runs through its share.

KERNEL tally(DIGIT_PARAMETERS, global void* status JOB_PARAMETERS) {
  Job job = JOB_VALUES;
  Route route = ROUTE;
  if (!route.is_needed) return;
  // With one counter for a value, equal neighbours would each wait for the last one's store.
  uint counts[4][256] = {{0}};
  long start, end;
  find_share(route.length, &start, &end);
  for (long i = start; i < end; i++) {
    Element element;
    if (fetch(&job, &route, i, &element)) counts[i & 3][digit_of(&job, &route, element)]++;
  }
  global uint* row = (global uint*)table + 256 * get_group_id(0);
  for (int v = 0; v < 256; v++) row[v] = counts[0][v] + counts[1][v] + counts[2][v] + counts[3][v];
  report(&job, status);
}

KERNEL locate(DIGIT_PARAMETERS, global void* status JOB_PARAMETERS) {
  if (!ROUTE.is_needed) return;
  uint place = 0;
  for (int value = 0; value < 256; value++) {
    for (int row = 0; row < rows; row++) {
      global uint* word = (global uint*)table + 256 * row + value;
      uint count = *word;
      *word = place;
      place += count;
    }
  }
}

// The elements of each value gather in a batch, which is written when it is full. Writing to 256
// places by turns would miss the cache and the page table's at almost every element.
#define BATCH (sizeof(Element) <= 4 ? 64 : sizeof(Element) <= 8 ? 32 : 16)

static inline void flush(Route* route, Element* batch, uint size, uint* place) {
  if ((ulong)*place + size <= route->count) {
    global Element* target = route->target + *place;
    for (uint i = 0; i < size; i++) target[i] = batch[i];
  }
  *place += size;
}

KERNEL scatter(DIGIT_PARAMETERS, global void* status JOB_PARAMETERS) {
  Job job = JOB_VALUES;
  Route route = ROUTE;
  if (!route.is_needed) return;
  Element batches[256][BATCH];
  uint sizes[256] = {0}, places[256];
  for (int v = 0; v < 256; v++) places[v] = ((global uint*)table)[256 * get_group_id(0) + v];
  long start, end;
  find_share(route.length, &start, &end);
  for (long i = start; i < end; i++) {
    Element element;
    if (!fetch(&job, &route, i, &element)) continue;
    uint value = digit_of(&job, &route, element), size = sizes[value];
    batches[value][size] = element;
    sizes[value] = (size + 1) % BATCH;
    if (size == BATCH - 1) flush(&route, batches[value], BATCH, &places[value]);
  }
  for (int v = 0; v < 256; v++) flush(&route, batches[v], sizes[v], &places[v]);
  report(&job, status);
}
