using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Holdthreat
{
    /// <summary>The P/Invoke declarations for holdthreat.h. Strings are passed in as UTF-8 bytes.</summary>
    internal static class Native
    {
        const string Library = "holdthreat_c";
        const CallingConvention C = CallingConvention.Cdecl;
        const UnmanagedType Bool = UnmanagedType.I1;

        [UnmanagedFunctionPointer(C)]
        [return: MarshalAs(Bool)]
        internal delegate bool Question(IntPtr user, ref Point from, ref Point to);

        internal delegate Status Lister<T>(T[] items, UIntPtr room, out UIntPtr count);

        internal static byte[] Utf8(string text) => text == null ? null : Encoding.UTF8.GetBytes(text + "\0");

        internal static string Text(IntPtr text)
        {
            if (text == IntPtr.Zero) return null;
            var bytes = new List<byte>();
            for (byte next; (next = Marshal.ReadByte(text, bytes.Count)) != 0;) bytes.Add(next);
            return Encoding.UTF8.GetString(bytes.ToArray());
        }

        internal static void Check(Status status)
        {
            if (status != Status.Ok) throw new HoldthreatException(status, Text(ht_error_message()), Text(ht_error_refusal()));
        }

        internal static T[] List<T>(Lister<T> list)
        {
            Check(list(null, UIntPtr.Zero, out var count));
            var items = new T[(int)count];
            Check(list(items, count, out count));
            return items;
        }

        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr ht_error_message();
        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr ht_error_refusal();
        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr ht_bundled(UIntPtr place);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Status ht_content_open(byte[] path, out ContentHandle content);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Status ht_content_parse(byte[] name, byte[] bytes, UIntPtr length, out ContentHandle content);
        [DllImport(Library, CallingConvention = C)]
        internal static extern void ht_content_free(IntPtr content);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Status ht_world_new(ContentHandle content, ulong seed, Setup flags, out WorldHandle world);
        [DllImport(Library, CallingConvention = C)]
        internal static extern void ht_world_free(IntPtr world);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Status ht_world_clone(WorldHandle world, out WorldHandle copy);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Status ht_world_save(WorldHandle world, out Bytes save);
        [DllImport(Library, CallingConvention = C)]
        internal static extern void ht_bytes_free(Bytes bytes);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Status ht_start_recording(WorldHandle world, byte[] title);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Status ht_finish_recording(WorldHandle world, out Bytes file);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Status ht_call(WorldHandle world, byte[] json, out ulong created);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Status ht_ask(WorldHandle world, byte[] json, out IntPtr answer);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Status ht_world_reload(WorldHandle world, ContentHandle content);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Status ht_world_load(byte[] bytes, UIntPtr length, ContentHandle content, out WorldHandle world);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Status ht_dropped(WorldHandle world, [Out] RawDropped[] items, UIntPtr room, out UIntPtr count);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Status ht_state_hash(WorldHandle world, out ulong hash);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Status ht_set_level(WorldHandle world, Question sees, Question reaches, IntPtr user);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Status ht_step(WorldHandle world);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Status ht_advance(WorldHandle world, long ms);
        [DllImport(Library, CallingConvention = C)] [return: MarshalAs(Bool)]
        internal static extern bool ht_poll(WorldHandle world, out RawEvent happened);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Status ht_spawn(WorldHandle world, byte[] kind, uint team, Point at, float degrees, out ulong unit);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Status ht_find_team(WorldHandle world, byte[] name, out uint team);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Status ht_add_team(WorldHandle world, byte[] faction, Point[] route, UIntPtr waypoints, out uint team);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Status ht_set_variable(WorldHandle world, byte[] name, double value);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Status ht_set_faction(WorldHandle world, uint team, byte[] faction);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Status ht_set_relation(WorldHandle world, byte[] one, byte[] other, Relation relation);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Status ht_ally_with_team(WorldHandle world, uint team, uint with);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Status ht_ally_with_unit(WorldHandle world, uint team, ulong with);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Status ht_cast(WorldHandle world, ulong unit, byte[] ability, ulong target);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Status ht_cast_at(WorldHandle world, ulong unit, byte[] ability, Point at);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Status ht_cancel(WorldHandle world, ulong unit);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Status ht_move(WorldHandle world, ulong unit, Point to);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Status ht_stop(WorldHandle world, ulong unit);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Status ht_target(WorldHandle world, ulong unit, ulong target);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Status ht_auto_attack(WorldHandle world, ulong unit, [MarshalAs(Bool)] bool on);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Status ht_order(WorldHandle world, ulong unit, ulong companion, Order order, ulong foe);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Status ht_set_gambits(WorldHandle world, ulong unit, ulong companion, byte[] lines);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Status ht_set_position(WorldHandle world, ulong unit, Point at);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Status ht_set_facing(WorldHandle world, ulong unit, float degrees);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Status ht_teleport(WorldHandle world, ulong unit, Point to);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Status ht_set_health(WorldHandle world, ulong unit, long health);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Status ht_set_resource(WorldHandle world, ulong unit, byte[] resource, long amount);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Status ht_set_unit_variable(WorldHandle world, ulong unit, byte[] name, double[] value);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Status ht_damage(WorldHandle world, ulong unit, long amount, ulong from);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Status ht_heal(WorldHandle world, ulong unit, long amount, ulong from);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Status ht_apply_aura(WorldHandle world, ulong unit, byte[] aura, ulong from);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Status ht_remove_aura(WorldHandle world, ulong unit, byte[] aura);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Status ht_set_threat(WorldHandle world, ulong unit, ulong attacker, double points);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Status ht_set_played(WorldHandle world, ulong unit, [MarshalAs(Bool)] bool played);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Status ht_revive(WorldHandle world, ulong unit);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Status ht_despawn(WorldHandle world, ulong unit);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Status ht_now(WorldHandle world, out long ms);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Status ht_outcome(WorldHandle world, out IntPtr outcome);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Status ht_find_unit(WorldHandle world, byte[] name, out ulong unit);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Status ht_unit(WorldHandle world, ulong unit, out RawUnitState state);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Status ht_resource(WorldHandle world, ulong unit, byte[] resource, out long amount, out long most);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Status ht_cooldown(WorldHandle world, ulong unit, byte[] ability, out long ms);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Status ht_units(WorldHandle world, [Out] ulong[] items, UIntPtr room, out UIntPtr count);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Status ht_changed_units(WorldHandle world, [Out] ulong[] items, UIntPtr room, out UIntPtr count);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Status ht_walks(WorldHandle world, [Out] Walk[] items, UIntPtr room, out UIntPtr count);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Status ht_opponents(WorldHandle world, ulong unit, [Out] Opponent[] items, UIntPtr room, out UIntPtr count);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Status ht_auras(WorldHandle world, ulong unit, [Out] RawAura[] items, UIntPtr room, out UIntPtr count);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Status ht_zones(WorldHandle world, [Out] RawZone[] items, UIntPtr room, out UIntPtr count);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Status ht_table_new(byte[] model, out TableHandle table);
        [DllImport(Library, CallingConvention = C)]
        internal static extern void ht_table_free(IntPtr table);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Status ht_table_set(TableHandle table, byte[] rule, byte[] value);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Status ht_table_damage(TableHandle table, ulong id, double amount, double multiplier);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Status ht_table_healing(TableHandle table, ulong id, double amount, double multiplier, uint enemies);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Status ht_table_add(TableHandle table, ulong id, double points);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Status ht_table_scale(TableHandle table, ulong id, double factor);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Status ht_table_taunt(TableHandle table, ulong id, double seconds);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Status ht_table_fixate(TableHandle table, ulong id, double seconds);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Status ht_table_detaunt(TableHandle table, ulong id, double seconds);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Status ht_table_remove(TableHandle table, ulong id);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Status ht_table_clear(TableHandle table);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Status ht_table_tick(TableHandle table, double seconds);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Status ht_table_entries(TableHandle table, [Out] Entry[] items, UIntPtr room, out UIntPtr count);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Status ht_table_choose(TableHandle table, Candidate[] candidates, UIntPtr count, double roll, out Decision decision);
    }
}
