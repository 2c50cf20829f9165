// A small RPG session: a hero grows, fights in a party, travels, and logs out and in after a patch.
// Usage: Rpg.exe rpg.toml
using System;
using System.IO;
using System.Linq;
using Holdthreat;

static class Rpg
{
    static void Main(string[] args)
    {
        var toml = File.ReadAllText(args[0]);
        using (var content = Content.Parse("rpg", toml))
        using (var patched = Content.Parse("patched", toml.Replace("might = 10", "might = 30")))
        using (World forest = new World(content, 1), town = new World(content, 2), nextDay = new World(patched, 3))
        {
            var hero = CreateHero(forest);
            Expect(Hunt(forest, hero) == 3, "the party shares the credit");
            var tooltip = forest.Ask(Json("{'ask': 'tooltip', 'unit': 'Hero', 'ability': 'firebolt'}"));
            Expect(tooltip.Contains("\"cast_ms\":2400"), tooltip);

            Expect(forest.Cast(hero, "kindle") == null, "the new spell is cast");
            forest.Advance(10000);
            Travel(forest, town);
            town.Advance(5000);
            hero = Travel(town, nextDay);
            Expect(nextDay.Cast(hero, "kindle") == "cooldown", "the cooldown goes on");
            Expect(Sheet(nextDay).Contains("\"might\":132"), "the patch and the buff both count");

            // A running world can take edited content too. Here the patch is rolled back.
            nextDay.Reload(content);
            Expect(Sheet(nextDay).Contains("\"might\":108"), "the staff is as it was");
            Console.WriteLine("the hero came through two worlds and a patch");
        }
    }

    static ulong CreateHero(World world)
    {
        var alone = world.Call(Json("{'call': 'add_team', 'faction': 'people'}"));
        var hero = world.Call(Json($"{{'call': 'spawn', 'kind': 'mage', 'team': {alone}, 'at': [0, 0]}}"));
        world.Call(Json($"{{'call': 'rename', 'unit': {hero}, 'name': 'Hero'}}"));
        world.Call(Json("{'call': 'level', 'unit': 'Hero', 'to': 5}"));
        world.Call(Json("{'call': 'equip', 'unit': 'Hero', 'name': 'Staff of Embers', 'like': ['staff', 'of_embers'], 'add': {'might': 5}}"));
        world.Call(Json("{'call': 'talent', 'unit': 'Hero', 'name': 'quick_bolts'}"));
        world.Call(Json("{'call': 'learn', 'unit': 'Hero', 'ability': 'kindle'}"));
        world.Call(Json("{'call': 'join_team', 'unit': 'Hero', 'team': 'party'}"));
        world.Call(Json($"{{'call': 'remove_team', 'team': {alone}}}"));
        return hero;
    }

    // Fights a wolf of the hero's own level, and returns how many share the credit.
    static int Hunt(World world, ulong hero)
    {
        var wolf = world.Call(Json("{'call': 'spawn', 'kind': 'wolf', 'team': 'den', 'at': [0, 12], 'unit_level': 5}"));
        var question = Json($"{{'ask': 'can_cast', 'unit': 'Hero', 'ability': 'firebolt', 'target': {wolf}}}");
        var shares = 0;
        for (var step = 0; step < 2000 && shares == 0; step++)
        {
            if (world.Ask(question).Contains("\"can\":true")) world.Cast(hero, "firebolt", wolf);
            shares = world.Step().Count(it => it.Name == "credited");
        }
        world.Advance(3000);
        return shares;
    }

    // Moves the hero from one world to another. An export is a JSON string, so it goes into a call as it is.
    static ulong Travel(World from, World to)
    {
        var character = from.Ask(Json("{'ask': 'export', 'unit': 'Hero'}"));
        from.Call(Json("{'call': 'log_out', 'unit': 'Hero'}"));
        return to.Call(Json("{'call': 'import', 'team': 'party', 'at': [0, 0], 'character': ") + character + "}");
    }

    static string Sheet(World world) => world.Ask(Json("{'ask': 'sheet', 'unit': 'Hero'}"));

    // A game would use its own JSON library.
    static string Json(string text) => text.Replace('\'', '"');

    static void Expect(bool holds, string what)
    {
        if (!holds) throw new Exception("expected: " + what);
    }
}
