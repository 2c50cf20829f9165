// The rules with the game's own level and movement: an ogre comes round a wall that only C knows of.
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

// The game's own navigation: straight there, or by the end of the wall.
static void walk(HtWorld world, Level *level, HtWalk wish, float seconds) {
    HtUnitState unit;
    OK(ht_unit(world, wish.unit, &unit));
    HtPoint at = unit.position, corner = {at.x < 0 ? 0.5f : -0.5f, level->end + 1, 0};
    HtPoint next = sees(level, &at, &wish.to) ? wish.to : corner;
    float share = fminf(1, wish.speed * seconds / fmaxf(hypotf(next.x - at.x, next.y - at.y), 1e-6f));
    HtPoint to = {at.x + (next.x - at.x) * share, at.y + (next.y - at.y) * share, 0};
    EXPECT(sees(level, &at, &to));
    OK(ht_set_position(world, wish.unit, to));
}

// One frame. Returns the gold that was dropped in it.
static double frame(HtWorld world, Level *level) {
    double gold = 0;
    OK(ht_advance(world, 20));
    for (HtEvent event; ht_poll(world, &event);) {
        if (!strcmp(event.name, "damage")) printf("%5.2f s  a hit for %.0f\n", event.ms / 1000.0, event.amount);
        if (!strcmp(event.name, "host_effect")) gold += event.amount;
        if (!strcmp(event.name, "thrown")) {
            // A knockback is a request, and a wall is a reason to refuse it.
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

    // Ten metres apart, yet neither can see the other.
    HtUnitState state;
    for (int i = 0; i < 50; i++) frame(world, &level);
    OK(ht_unit(world, ogre, &state));
    EXPECT(!state.in_combat);
    EXPECT(ht_cast(world, ranger, "arrow", ogre) == HT_STATUS_REFUSED);
    printf("the arrow is refused: %s\n", ht_error_message());

    // The ranger shows itself, and ducks back.
    OK(ht_set_position(world, ranger, (HtPoint){-1, 9, 0}));
    OK(ht_cast(world, ranger, "arrow", ogre));
    for (int i = 0; i < 15; i++) frame(world, &level);
    OK(ht_set_position(world, ranger, (HtPoint){-5, 0, 0}));

    // Saved in mid-chase, it goes on as if nothing had happened.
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
