// Assertion macros for the examples. A failure prints the library's last error message, and exits.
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
