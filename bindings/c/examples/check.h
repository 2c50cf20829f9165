// What the examples do when something is not as it should be.
#include <stdio.h>
#include <stdlib.h>

#include "holdthreat.h"

#define EXPECT(holds)                                                                       \
    do {                                                                                    \
        if (!(holds)) {                                                                     \
            fprintf(stderr, "%s:%d: %s\n%s\n", __FILE__, __LINE__, #holds, ht_error_message()); \
            exit(1);                                                                        \
        }                                                                                   \
    } while (0)

#define OK(call) EXPECT((call) == HT_STATUS_OK)
