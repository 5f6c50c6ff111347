#include "../base.h"
#define ANSWER (BASE + 2)
