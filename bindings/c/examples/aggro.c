// Uses a standalone threat table, with no world. Attackers are identified by the game's own ids.
#include "check.h"

enum { TANK = 101, MAGE = 102 };

static uint64_t choose(HtTable table) {
    HtCandidate around[] = {{TANK, 2, 1, 1, HT_STANDING_ONLINE}, {MAGE, 20, 1, 1, HT_STANDING_ONLINE}};
    HtDecision decision;
    OK(ht_table_choose(table, around, 2, 1.0, &decision));
    printf("the boss attacks %s: %s\n", decision.target == TANK ? "the tank" : "the mage", decision.reason);
    return decision.target;
}

int main(void) {
    HtTable table;
    OK(ht_table_new("classic", &table));
    OK(ht_table_damage(table, TANK, 40, 2.5));
    EXPECT(choose(table) == TANK);

    // A ranged attacker needs over 130% of the target's threat to pull aggro, and the mage has only 125%.
    OK(ht_table_damage(table, MAGE, 125, 1));
    EXPECT(choose(table) == TANK);
    OK(ht_table_set(table, "switch.ranged_margin", "1.2"));
    EXPECT(choose(table) == MAGE);

    OK(ht_table_taunt(table, TANK, 3));
    EXPECT(choose(table) == TANK);
    ht_table_free(table);
    return 0;
}
