// Records a fight that the game changes as it runs. `holdthreat watch`, `why` and `verify` read the file.
// Usage: record fight.jsonl
#include "check.h"

// The game's level: nobody can see across the line y = 12.
static bool sees(void *user, const HtPoint *from, const HtPoint *to) {
    (void)user;
    return (from->y < 12) == (to->y < 12);
}

int main(int argc, char **argv) {
    EXPECT(argc == 2);
    HtContent content;
    HtWorld world;
    OK(ht_content_open("warchief", &content));
    OK(ht_world_new(content, 7, 0, &world));
    ht_content_free(content);
    OK(ht_set_level(world, sees, NULL, NULL));
    OK(ht_start_recording(world, "an ambush"));

    // ht_call runs any operation, whether or not it has a function of its own.
    HtUnit archer;
    for (int frame = 0; frame < 600; frame++) {
        if (frame == 100) OK(ht_call(world, "{\"call\": \"spawn\", \"kind\": \"archer\", \"team\": \"warband\", \"at\": [5, 5]}", &archer));
        if (frame == 200) OK(ht_call(world, "{\"call\": \"facing\", \"unit\": \"mage\", \"facing\": 90}", NULL));
        if (frame == 300) OK(ht_set_health(world, archer, 0));
        OK(ht_advance(world, 16));
    }

    HtBytes recording;
    OK(ht_finish_recording(world, &recording));
    FILE *file = fopen(argv[1], "wb");
    EXPECT(file && fwrite(recording.data, 1, recording.length, file) == recording.length && !fclose(file));
    ht_bytes_free(recording);
    ht_world_free(world);
    return 0;
}
