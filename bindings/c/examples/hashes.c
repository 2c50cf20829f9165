// Lets the engine play each bundled encounter to its end on three seeds, and prints the final state hashes.
#include <inttypes.h>

#include "check.h"

int main(void) {
    for (size_t index = 0; ht_bundled(index); index++) {
        HtContent content;
        OK(ht_content_open(ht_bundled(index), &content));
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
            printf("%s %" PRIu64 " %016" PRIx64 "\n", ht_bundled(index), seed, hash);
            ht_world_free(world);
        }
        ht_content_free(content);
    }
    return 0;
}
