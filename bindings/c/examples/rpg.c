// A small RPG session: a hero grows, fights in a party, travels, and logs out and in after a patch.
// Usage: rpg rpg.toml
#include <stdarg.h>
#include <string.h>

#include "check.h"

// Formats JSON into one shared buffer. A game would use its own JSON library.
static const char *json(const char *format, ...) {
    static char text[16384];
    va_list arguments;
    va_start(arguments, format);
    EXPECT(vsnprintf(text, sizeof text, format, arguments) < (int)sizeof text);
    va_end(arguments);
    for (char *c = text; *c; c++) *c = *c == '\'' ? '"' : *c;
    return text;
}

static const char *ask(HtWorld world, const char *question) {
    const char *answer;
    OK(ht_ask(world, question, &answer));
    return answer;
}

// Moves the hero from one world to another. An export is a JSON string, so it goes into a call as it is.
static void travel(HtWorld from, HtWorld to) {
    const char *character = ask(from, json("{'ask': 'export', 'unit': 'Hero'}"));
    OK(ht_call(to, json("{'call': 'import', 'character': %s, 'team': 'party', 'at': [0, 0]}", character), NULL));
    OK(ht_call(from, json("{'call': 'log_out', 'unit': 'Hero'}"), NULL));
}

// Fights a wolf of the hero's own level, and returns how many share the credit.
static int hunt(HtWorld world, HtUnit hero) {
    HtUnit wolf;
    OK(ht_call(world, json("{'call': 'spawn', 'kind': 'wolf', 'team': 'den', 'at': [0, 12], 'unit_level': 5}"), &wolf));
    int shares = 0;
    for (int step = 0; step < 2000 && !shares; step++) {
        const char *question = "{'ask': 'can_cast', 'unit': 'Hero', 'ability': 'firebolt', 'target': %llu}";
        if (strstr(ask(world, json(question, (unsigned long long)wolf)), "\"can\":true")) OK(ht_cast(world, hero, "firebolt", wolf));
        OK(ht_step(world));
        for (HtEvent event; ht_poll(world, &event);) shares += !strcmp(event.name, "credited");
    }
    OK(ht_advance(world, 3000));
    return shares;
}

// The content of `path`, after a patch that makes the staff stronger.
static HtContent patch(const char *path) {
    static char toml[8192];
    FILE *file = fopen(path, "rb");
    EXPECT(file && fread(toml, 1, sizeof toml - 1, file) && !fclose(file));
    char *staff = strstr(toml, "might = 10");
    EXPECT(staff);
    memcpy(staff, "might = 30", 10);
    HtContent content;
    OK(ht_content_parse("patched", (const uint8_t *)toml, strlen(toml), &content));
    return content;
}

int main(int argc, char **argv) {
    EXPECT(argc == 2);
    HtContent content, patched = patch(argv[1]);
    HtWorld forest, town, next_day;
    OK(ht_content_open(argv[1], &content));
    OK(ht_world_new(content, 1, 0, &forest));
    OK(ht_world_new(content, 2, 0, &town));
    OK(ht_world_new(patched, 3, 0, &next_day));

    HtUnit hero;
    uint64_t alone;
    OK(ht_call(forest, json("{'call': 'add_team', 'faction': 'people'}"), &alone));
    OK(ht_call(forest, json("{'call': 'spawn', 'kind': 'mage', 'team': %d, 'at': [0, 0]}", (int)alone), &hero));
    OK(ht_call(forest, json("{'call': 'rename', 'unit': %llu, 'name': 'Hero'}", (unsigned long long)hero), NULL));
    OK(ht_call(forest, json("{'call': 'level', 'unit': 'Hero', 'to': 5}"), NULL));
    OK(ht_call(forest, json("{'call': 'equip', 'unit': 'Hero', 'name': 'Staff of Embers', 'like': ['staff', 'of_embers'], 'add': {'might': 5}}"), NULL));
    OK(ht_call(forest, json("{'call': 'talent', 'unit': 'Hero', 'name': 'quick_bolts'}"), NULL));
    OK(ht_call(forest, json("{'call': 'learn', 'unit': 'Hero', 'ability': 'kindle'}"), NULL));
    OK(ht_call(forest, json("{'call': 'join_team', 'unit': 'Hero', 'team': 'party'}"), NULL));
    OK(ht_call(forest, json("{'call': 'remove_team', 'team': %d}", (int)alone), NULL));
    EXPECT(hunt(forest, hero) == 3);
    EXPECT(strstr(ask(forest, json("{'ask': 'tooltip', 'unit': 'Hero', 'ability': 'firebolt'}")), "\"cast_ms\":2400"));

    OK(ht_cast(forest, hero, "kindle", 0));
    OK(ht_advance(forest, 10000));
    travel(forest, town);
    OK(ht_advance(town, 5000));
    travel(town, next_day);
    EXPECT(strstr(ask(next_day, json("{'ask': 'can_cast', 'unit': 'Hero', 'ability': 'kindle'}")), "\"refusal\":\"cooldown\""));
    EXPECT(strstr(ask(next_day, json("{'ask': 'sheet', 'unit': 'Hero'}")), "\"might\":132"));

    // A running world can take edited content too. Here the patch is rolled back.
    OK(ht_world_reload(next_day, content));
    EXPECT(strstr(ask(next_day, json("{'ask': 'sheet', 'unit': 'Hero'}")), "\"might\":108"));
    EXPECT(ht_call(town, json("{'call': 'import', 'character': 'junk', 'team': 'party', 'at': [0, 0]}"), NULL) == HT_STATUS_BAD_SAVE);
    puts("the hero came through two worlds and a patch");

    ht_world_free(forest);
    ht_world_free(town);
    ht_world_free(next_day);
    ht_content_free(content);
    ht_content_free(patched);
    return 0;
}
