// Shows three ways to embed the engine: a standalone threat table, combat with the game's own movement, and the whole
// simulation.
// Usage: Example keep.toml recording.jsonl
using System;
using System.IO;
using System.Linq;
using Holdthreat;

static class Example
{
    static void Main(string[] arguments)
    {
        ThreatAlone();
        OwnMovement(arguments[0], arguments[1]);
        Everything();
    }

    static void ThreatAlone()
    {
        const ulong tank = 101, mage = 102;
        var around = new[] { new Candidate(tank, 2), new Candidate(mage, 20) };
        using (var table = new ThreatTable())
        {
            table.Damage(tank, 40, multiplier: 2.5);
            Expect(table.Choose(around).Target == tank);
            table.Damage(mage, 140);
            var decision = table.Choose(around);
            Console.WriteLine($"the boss turns on {decision.Target}: {decision.Reason}");
            Expect(decision.Target == mage && decision.Switched && table.Entries()[1].Threat == 140);
        }
    }

    // A level with a gate along the line x = 0, which blocks sight and movement while it is shut.
    sealed class Gate : ILevel
    {
        public bool IsOpen;
        public bool Sees(Point from, Point to) => IsOpen || from.X < 0 == to.X < 0;
        public bool Reaches(Point from, Point to) => Sees(from, to);
    }

    static void OwnMovement(string path, string recording)
    {
        using (var content = Content.Open(path))
        using (var world = new World(content, 7, Setup.Hosted | Setup.Empty))
        {
            var gate = new Gate();
            world.SetLevel(gate);
            world.StartRecording("the gate");
            var ranger = world.Spawn("ranger", world.FindTeam("party"), new Point(-6, 0));
            var ogre = world.Spawn("ogre", world.AddTeam("monsters"), new Point(6, 0));
            // Call runs any operation, whether or not it has a method of its own.
            world.Call($"{{\"call\": \"variable\", \"unit\": {ogre}, \"name\": \"night\", \"value\": 1}}");
            Expect(world.Cast(ranger, "arrow", ogre) == "no_line_of_sight");

            gate.IsOpen = true;
            double gold = 0;
            for (var frame = 0; frame < 1000 && gold == 0; frame++)
            {
                if (frame % 50 == 0) world.Cast(ranger, "arrow", ogre);
                foreach (var happened in world.Advance(20))
                {
                    if (happened.Name == "thrown") world.SetPosition(happened.Unit, happened.Point);
                    if (happened.Name == "host_effect" && happened.Fields["effect"].Text == "drop_gold") gold += happened.Amount;
                }
                foreach (var walk in world.Walks()) world.SetPosition(walk.Unit, Towards(world.Unit(walk.Unit).Position, walk));
            }
            Console.WriteLine($"the ogre drops {gold} gold, and the ranger has {world.Unit(ranger).Health} health");
            Expect(gold == 25 && world.Unit(ranger).Health < 900 && world.ChangedUnits().Contains(ranger));
            File.WriteAllBytes(recording, world.FinishRecording());
        }
    }

    static Point Towards(Point from, Walk walk)
    {
        float east = walk.To.X - from.X, north = walk.To.Y - from.Y;
        var share = (float)Math.Min(1, walk.Speed * 0.02 / Math.Sqrt(east * east + north * north));
        return new Point(from.X + east * share, from.Y + north * share);
    }

    static void Everything()
    {
        using (var content = Content.Open(Content.Bundled().First()))
        using (var world = new World(content, 1))
        {
            while (world.Zones().Length == 0) world.Step();
            var boss = world.FindUnit("warchief");
            Expect(world.Zones()[0].Source == boss && world.Zones()[0].Reach > 0 && world.Unit(boss).InCombat);
            Expect(world.Opponents(boss).Length == 5 && world.Unit(world.Unit(boss).Target).Role == "tank");

            using (var loaded = World.Load(world.Save()))
            {
                while (world.Outcome() == null) Expect(world.Step().Count == loaded.Step().Count);
                Console.WriteLine($"the party's {world.Outcome()} took {world.Now() / 1000} s");
                Expect(world.StateHash() == loaded.StateHash() && loaded.Dropped().Length == 0);
            }
        }
    }

    static void Expect(bool holds)
    {
        if (!holds) throw new InvalidOperationException("this is not as it should be");
    }
}
