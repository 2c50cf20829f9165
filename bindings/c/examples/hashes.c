// Everything: plays each bundled encounter, and prints the hash of how it ends.
#include <inttypes.h>

#include "check.h"

int main(void) {
    for (size_t place = 0; ht_bundled(place); place++) {
        HtContent content;
        OK(ht_content_open(ht_bundled(place), &content));
        for (uint64_t seed = 1; seed <= 3; seed++) {
            HtWorld world;
            const char *outcome = NULL;
            uint64_t hash;
            OK(ht_world_new(content, seed, 0, &world));
            while (!outcome) {
                OK(ht_step(world));
                OK(ht_outcome(world, &outcome));
            }
            OK(ht_state_hash(world, &hash));
            printf("%s %" PRIu64 " %016" PRIx64 "\n", ht_bundled(place), seed, hash);
            ht_world_free(world);
        }
        ht_content_free(content);
    }
    return 0;
}
