// Runs combat with the game's own level and movement. An ogre chases a ranger round a wall that exists only
// in this program, and that the engine queries through a callback.
// Usage: walls keep.toml
#include <math.h>
#include <string.h>

#include "check.h"

// A wall on the line x = 0, from far south up to y = end.
typedef struct { float end; } Level;

static bool sees(void *user, const HtPoint *from, const HtPoint *to) {
    if ((from->x < 0) == (to->x < 0)) return true;
    float crossing = from->y + (to->y - from->y) * from->x / (from->x - to->x);
    return crossing > ((Level *)user)->end;
}

// The game's own navigation: walks straight to the goal if it is in sight, and otherwise round the end of the
// wall.
static void walk(HtWorld world, Level *level, HtWalk request, float seconds) {
    HtUnitState unit;
    OK(ht_unit(world, request.unit, &unit));
    HtPoint at = unit.position, corner = {at.x < 0 ? 0.5f : -0.5f, level->end + 1, 0};
    HtPoint next = sees(level, &at, &request.to) ? request.to : corner;
    float share = fminf(1, request.speed * seconds / fmaxf(hypotf(next.x - at.x, next.y - at.y), 1e-6f));
    HtPoint to = {at.x + (next.x - at.x) * share, at.y + (next.y - at.y) * share, 0};
    EXPECT(sees(level, &at, &to));
    OK(ht_set_position(world, request.unit, to));
}

// Runs one 20 ms frame. Returns the gold that was dropped during it.
static double frame(HtWorld world, Level *level) {
    double gold = 0;
    OK(ht_advance(world, 20));
    for (HtEvent event; ht_poll(world, &event);) {
        if (!strcmp(event.name, "damage")) printf("%5.2f s  a hit for %.0f\n", event.ms / 1000.0, event.amount);
        if (!strcmp(event.name, "host_effect")) gold += event.amount;
        if (!strcmp(event.name, "thrown")) {
            // The engine only requests a knockback. The game carries it out, unless the wall is in the way.
            HtUnitState unit;
            OK(ht_unit(world, event.unit, &unit));
            if (sees(level, &unit.position, &event.point)) OK(ht_set_position(world, event.unit, event.point));
        }
    }
    HtWalk walks[16];
    size_t count;
    OK(ht_walks(world, walks, 16, &count));
    for (size_t i = 0; i < count && i < 16; i++) walk(world, level, walks[i], 0.02f);
    return gold;
}

int main(int argc, char **argv) {
    EXPECT(argc == 2);
    Level level = {6};
    HtContent content;
    HtWorld world;
    OK(ht_content_open(argv[1], &content));
    OK(ht_world_new(content, 7, HT_HOSTED | HT_EMPTY, &world));
    ht_content_free(content);
    OK(ht_set_level(world, sees, NULL, &level));
    OK(ht_set_variable(world, "night", 1));

    HtTeam party, garrison;
    HtUnit ranger, ogre;
    OK(ht_find_team(world, "party", &party));
    OK(ht_find_team(world, "garrison", &garrison));
    OK(ht_spawn(world, "ranger", party, (HtPoint){-5, 0, 0}, 0, &ranger));
    OK(ht_spawn(world, "ogre", garrison, (HtPoint){5, 0, 0}, 180, &ogre));

    // The two are only ten metres apart, but the wall blocks line of sight, so the ogre does not aggro.
    HtUnitState state;
    for (int i = 0; i < 50; i++) frame(world, &level);
    OK(ht_unit(world, ogre, &state));
    EXPECT(!state.in_combat);
    EXPECT(ht_cast(world, ranger, "arrow", ogre) == HT_STATUS_REFUSED);
    printf("the arrow is refused: %s\n", ht_error_message());

    // The ranger steps out past the end of the wall, shoots, and goes back behind it.
    OK(ht_set_position(world, ranger, (HtPoint){-1, 9, 0}));
    OK(ht_cast(world, ranger, "arrow", ogre));
    for (int i = 0; i < 15; i++) frame(world, &level);
    OK(ht_set_position(world, ranger, (HtPoint){-5, 0, 0}));

    // Save and reload in the middle of the chase. The fight continues, but the level must be set again.
    HtBytes save;
    OK(ht_world_save(world, &save));
    ht_world_free(world);
    OK(ht_world_load(save.data, save.length, NULL, &world));
    ht_bytes_free(save);
    OK(ht_set_level(world, sees, NULL, &level));

    double gold = 0;
    for (int i = 0; i < 1000 && gold == 0; i++) {
        if (i % 50 == 0) ht_cast(world, ranger, "arrow", ogre);
        gold += frame(world, &level);
    }
    OK(ht_unit(world, ranger, &state));
    printf("the ogre drops %.0f gold, and the ranger has %lld health\n", gold, (long long)state.health);
    EXPECT(gold == 25 && state.health < state.max_health);
    ht_world_free(world);
    return 0;
}
