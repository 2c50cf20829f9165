// Checks that each mistake a caller can make returns the right status, and leaves the handle usable.
#include <math.h>
#include <string.h>

#include "../examples/check.h"

static HtStatus from_inside;

static bool meddles(void *user, const HtPoint *from, const HtPoint *to) {
    (void)from, (void)to;
    from_inside = ht_step(user);
    ht_world_free(user);
    return true;
}

int main(void) {
    HtContent content;
    HtWorld world, other;
    HtUnit mage, boss, units[2];
    size_t count;
    const char toml[] = "[units.wolf]\nhelth = 5\n";
    EXPECT(ht_content_parse("wolf.toml", (const uint8_t *)toml, strlen(toml), &content) == HT_STATUS_BAD_CONTENT);
    EXPECT(strstr(ht_error_message(), "wolf.toml:2") && strstr(ht_error_message(), "health"));
    EXPECT(ht_content_open("\xff", &content) == HT_STATUS_BAD_ARGUMENT);
    EXPECT(ht_content_open("warchief", NULL) == HT_STATUS_BAD_ARGUMENT);
    EXPECT(ht_world_new(NULL, 1, 0, &world) == HT_STATUS_BAD_ARGUMENT && ht_step(NULL) == HT_STATUS_BAD_ARGUMENT);
    OK(ht_content_open("warchief", &content));
    EXPECT(ht_world_new(content, 1, 64, &world) == HT_STATUS_BAD_ARGUMENT);
    OK(ht_world_new(content, 1, 0, &world));
    OK(ht_find_unit(world, "mage", &mage));
    OK(ht_find_unit(world, "warchief", &boss));

    EXPECT(ht_cast(world, mage, "firebal", boss) == HT_STATUS_UNKNOWN_NAME);
    EXPECT(ht_cast(world, mage, "fireball", mage) == HT_STATUS_REFUSED && !strcmp(ht_error_refusal(), "wrong_target"));
    EXPECT(ht_set_position(world, mage, (HtPoint){NAN, 0, 0}) == HT_STATUS_BAD_ARGUMENT);
    EXPECT(ht_set_facing(world, mage, NAN) == HT_STATUS_BAD_ARGUMENT && ht_advance(world, -1) == HT_STATUS_BAD_ARGUMENT);
    EXPECT(ht_order(world, mage, mage, 99, 0) == HT_STATUS_BAD_ARGUMENT);
    EXPECT(ht_spawn(world, "archer", 999, (HtPoint){0, 0, 0}, 0, units) == HT_STATUS_BAD_ARGUMENT);
    EXPECT(ht_stop(world, 0) == HT_STATUS_UNKNOWN_UNIT && ht_stop(world, UINT64_MAX) == HT_STATUS_UNKNOWN_UNIT);
    EXPECT(ht_units(world, NULL, 2, &count) == HT_STATUS_BAD_ARGUMENT && !ht_poll(world, NULL));
    OK(ht_units(world, units, 2, &count));
    EXPECT(count == 6);

    EXPECT(ht_call(world, "{", NULL) == HT_STATUS_BAD_ARGUMENT && ht_call(world, NULL, NULL) == HT_STATUS_BAD_ARGUMENT);
    EXPECT(ht_call(world, "{\"call\": \"heal\", \"unit\": \"mage\", \"amont\": 5}", NULL) == HT_STATUS_BAD_ARGUMENT);
    EXPECT(strstr(ht_error_message(), "no argument `amont`"));
    EXPECT(ht_call(world, "{\"call\": \"stop\", \"unit\": \"mag\"}", NULL) == HT_STATUS_UNKNOWN_UNIT);
    EXPECT(ht_call(world, "{\"call\": \"aura\", \"unit\": \"mage\", \"name\": \"x\"}", NULL) == HT_STATUS_UNKNOWN_NAME);

    OK(ht_set_level(world, meddles, NULL, world));
    ht_cast(world, mage, "fireball", boss);
    EXPECT(from_inside == HT_STATUS_BUSY);
    OK(ht_despawn(world, mage));
    OK(ht_advance(world, 1000));
    EXPECT(ht_set_health(world, mage, 1) == HT_STATUS_UNKNOWN_UNIT && ht_cast(world, boss, "shove", mage) == HT_STATUS_UNKNOWN_UNIT);

    HtBytes save;
    EXPECT(ht_start_recording(world, "too late") == HT_STATUS_REFUSED && ht_finish_recording(world, &save) == HT_STATUS_REFUSED);
    OK(ht_changed_units(world, NULL, 0, &count));
    EXPECT(count >= 5);
    OK(ht_world_save(world, &save));
    EXPECT(ht_world_load(save.data, save.length / 2, NULL, &other) == HT_STATUS_BAD_SAVE);
    EXPECT(ht_world_load(NULL, 9, NULL, &other) == HT_STATUS_BAD_ARGUMENT);
    ht_bytes_free(save);

    HtTable table;
    EXPECT(ht_table_new("modern", &table) == HT_STATUS_UNKNOWN_NAME);
    OK(ht_table_new("weighted", &table));
    EXPECT(ht_table_damage(table, 1, NAN, 1) == HT_STATUS_BAD_ARGUMENT);
    EXPECT(ht_table_set(table, "switch.margin", "1") == HT_STATUS_UNKNOWN_NAME);
    EXPECT(ht_table_set(table, "capacity", "many") == HT_STATUS_BAD_ARGUMENT);
    ht_table_free(table), ht_world_free(world), ht_content_free(content);
    ht_table_free(NULL), ht_world_free(NULL), ht_content_free(NULL);
    return 0;
}
