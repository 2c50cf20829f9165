// `Tests hashes` prints each bundled encounter's final state hash on three seeds. `Tests` runs the checks.
using System.Text;
using System.Text.Json;
using Holdthreat;
using Holdthreat.Events;

if (args is ["hashes"])
{
    foreach (var name in Content.Bundled())
    {
        using var content = Content.Open(name);
        for (ulong seed = 1; seed <= 3; seed++)
        {
            using var world = new World(content, seed);
            while (world.Outcome() == null) world.Step();
            Console.WriteLine($"{name} {seed} {world.StateHash():x16}");
        }
    }
    return;
}

AWarmFrameAllocatesNothing();
TypedEventsSayWhatUntypedOnesDo();
IncludesComeFromMemory();
ALevelGivesPathsAndMayThrow();
AWorldSaysWhy();
ATableHasAMeter();
Console.WriteLine("Passed");

static void Expect(bool holds, [System.Runtime.CompilerServices.CallerArgumentExpression(nameof(holds))] string what = "")
{
    if (!holds) throw new Exception($"expected {what}");
}

static T Thrown<T>(Action action) where T : Exception
{
    try { action(); }
    catch (T thrown) { return thrown; }
    throw new Exception($"expected a {typeof(T).Name}");
}

// Each name is converted when it is first seen. So the boss's timeline runs twice before a minute is measured.
static void AWarmFrameAllocatesNothing()
{
    using var encounter = Content.Open("colossus");
    using var content = encounter.With(null, ["templates.hero.ai.skill=perfect", "units.colossus.health=1e9", "units.colossus.triggers=[]", "templates.warrior.health=1e6", "units.priest.health=1e6", "units.mage.health=1e6"]);
    using var world = new World(content, 1, Setup.Hosted);
    var level = new Room();
    world.SetLevel(level);
    var (mage, boss) = (world.FindUnit("mage"), world.FindUnit("colossus"));
    var (units, walks, foes, auras, zones) = (new List<ulong>(99), new List<Walk>(99), new List<Opponent>(99), new List<Aura>(99), new List<Zone>(99));
    long events = 0, damage = 0, callouts = 0, refusals = 0, names = 0;

    void Frame()
    {
        refusals += world.Cast(mage, "fireball", mage) == "wrong_target" ? 1 : 0;
        world.Update(1 / 60.0);
        for (; world.Poll(out var happened); events++)
        {
            if (happened.Is(out DamageEvent hit)) damage += hit.Amount;
            if (happened.Is(out ThrownEvent thrown)) world.SetPosition(thrown.Unit, thrown.Point);
        }
        foreach (var walk in world.Walks(walks)) world.SetPosition(walk.Unit, walk.To);
        foreach (var unit in world.ChangedUnits(units)) names += world.Unit(unit).Kind.Length + world.Auras(unit, auras).Count;
        callouts += world.Callout(mage) == null ? 0 : 1;
        names += world.Opponents(boss, foes).Count + world.Zones(zones).Count + world.Cooldown(mage, "ignite") + world.Resource(mage, "mana", out _);
    }

    for (var frame = 0; frame < 60 * 240; frame++) Frame();
    (events, damage, callouts, refusals, level.Queries) = (0, 0, 0, 0, 0);
    var before = GC.GetAllocatedBytesForCurrentThread();
    for (var frame = 0; frame < 60 * 60; frame++) Frame();
    var bytes = GC.GetAllocatedBytesForCurrentThread() - before;
    Console.WriteLine($"3600 frames with {events} events and {level.Queries} queries of the level allocated {bytes} bytes");
    Expect(events > 200 && damage > 0 && callouts > 0 && refusals > 0 && level.Queries > 0);
    Expect(bytes == 0);
}

static void TypedEventsSayWhatUntypedOnesDo()
{
    using var content = Content.Open("warchief");
    using World typed = new(content, 1), untyped = new(content, 1);
    var (kept, expected) = (new List<CombatEvent>(), untyped.Advance(20_000));
    typed.Update(20);
    while (typed.Poll(out var happened)) kept.Add(happened);
    Expect(kept.Select(it => (it.Ms, it.Name)).SequenceEqual(expected.Select(it => (it.Ms, it.Name))));
    var hits = kept.Zip(expected).Where(pair => pair.Second.Name == "damage").ToList();
    Expect(hits.Count > 50);
    foreach (var (happened, same) in hits)
    {
        Expect(happened.Is(out DamageEvent hit) && !happened.Is(out HealedEvent _));
        Expect((hit.Source, hit.Target, hit.Amount, hit.By) == (same.Unit, same.Target, (long)same.Amount, same.Fields["by"].Text));
        Expect(hit.Critical == (same.Fields["critical"].Number == 1));
    }
    Expect(kept[0].Is(out SpawnedEvent spawned) && spawned.Kind != null && spawned.Owner == 0);
}

static void IncludesComeFromMemory()
{
    var files = new Dictionary<string, string>
    {
        ["data/fight.toml"] = "include = ['heroes', '../größe.toml', 'empty.toml']\nteams.party.members = [{ unit = 'bear', at = [0, 0] }]",
        ["größe.toml"] = "units.bear.health = 70\nvariants.big.set.'units.bear.health' = 90",
        ["data/empty.toml"] = "",
    };
    byte[] Read(string path) => files.TryGetValue(path, out var text) ? Encoding.UTF8.GetBytes(text) : null;
    using var content = Content.Load("data/fight.toml", Read);
    using var big = content.With(["big"]);
    using var world = new World(big, 1);
    Expect(world.Unit(world.FindUnit("bear")).Health == 90);
    Expect(JsonDocument.Parse(content.Describe()).RootElement.GetProperty("variants")[0].GetProperty("name").GetString() == "big");

    files.Remove("größe.toml");
    Expect(Thrown<HoldthreatException>(() => Content.Load("data/fight.toml", Read)).Message.Contains("größe.toml"));
    Thrown<IOException>(() => Content.Load("data/fight.toml", _ => throw new IOException()));
}

static void ALevelGivesPathsAndMayThrow()
{
    using var content = Content.Open("warchief");
    using var world = new World(content, 1, Setup.Hosted);
    var (level, mage) = (new Room { Corner = new Point(3, 4) }, world.FindUnit("mage"));
    world.SetLevel(level);
    GC.Collect();
    Expect(world.Move(mage, new Point(9, 9)) == null && level.LastAsker == mage);
    Expect(world.Walks().Single(it => it.Unit == mage).To.Equals(new Point(3, 4)));
    level.IsBroken = true;
    Thrown<TimeoutException>(() => world.Update(3));
    Expect(world.Poll(out _));
}

static void AWorldSaysWhy()
{
    using var content = Content.Open("warchief");
    using var world = new World(content, 1);
    const string why = """{"ask": "why", "unit": "mage"}""";
    Expect(Thrown<HoldthreatException>(() => world.Ask(why)).Status == Status.Refused);
    world.Explain(true);
    world.Update(5);
    Expect(world.Ask(why).Contains("casts fireball on warchief"));
    Expect(world.Ask("""{"ask": "unit", "unit": "warchief"}""").Contains("\"rank\":\"boss\""));
}

static void ATableHasAMeter()
{
    using var table = new ThreatTable();
    Candidate[] around = [new(1, 2), new(2, 20)];
    table.Damage(1, 100);
    table.Damage(2, 65);
    table.Choose(around);
    Expect(Math.Abs(table.Meter(2, around) - 0.5) < 1e-9 && table.Describe().Contains("\"hits\":1"));
}

sealed class Room : INavigableLevel
{
    public long Queries;
    public ulong LastAsker;
    public Point? Corner;
    public bool IsBroken;

    public bool Sees(Point from, Point to) => IsBroken ? throw new TimeoutException() : ++Queries > 0;
    public bool Reaches(Point from, Point to) => true;
    public Point? NearestWalkable(ulong asker, Point point) => null;

    public Point? NextWaypoint(ulong asker, Point from, Point to)
    {
        LastAsker = asker;
        return Corner;
    }
}
