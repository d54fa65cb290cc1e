// The C interface for C#. Copy this file into a Unity or Godot project, beside the library.
using System;
using System.Runtime.InteropServices;

namespace Kalaha
{
    public enum Next { Turn, Again, Over }

    public enum StepKind { Sow, Capture, Leftovers, Relay }

    /// <summary>Some stones go from one index of the position to another.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Step
    {
        public StepKind Kind;
        public int From;
        public int To;
        public int Stones;
    }

    public class KalahaException : Exception
    {
        internal KalahaException() : base(Marshal.PtrToStringUTF8(Native.kalaha_last_error())) { }
    }

    /// <summary>The rules. Positions are seen by the player to move, and pits count from 0.</summary>
    public sealed class Game
    {
        /// <param name="text">Such as "rules=kalah stones=6".</param>
        public Game(string text = "") { Text = text; }

        public string Text { get; }

        public int[] Start()
        {
            var position = new int[Native.MaxPlaces];
            Array.Resize(ref position, Native.Check(Native.kalaha_start_position(Text, position, position.Length)));
            return position;
        }

        public bool IsLegal(int[] position, int pit) =>
            pit >= 0 && pit < Native.MaxPlaces &&
            (Native.Check(Native.kalaha_legal_moves(Text, position, position.Length)) >> pit & 1) != 0;

        /// <summary>Changes the position, and turns it to the player who moves next.</summary>
        public Next Play(int[] position, int pit) =>
            (Next)Native.Check(Native.kalaha_play(Text, position, position.Length, pit, position));

        /// <summary>The move stone by stone, for animation.</summary>
        public Step[] Path(int[] position, int pit)
        {
            var steps = new Step[Native.Check(Native.kalaha_move_path(Text, position, position.Length, pit, null, 0))];
            Native.Check(Native.kalaha_move_path(Text, position, position.Length, pit, steps, steps.Length));
            return steps;
        }
    }

    /// <summary>An opponent. Use it from one thread at a time, and dispose of it.</summary>
    public sealed class Bot : IDisposable
    {
        readonly Native.BotHandle handle;

        /// <param name="agent">Such as "pretrained:level=3" or "minimax:6".</param>
        public Bot(string agent, Game game = null) : this(Native.kalaha_bot_new(agent, game?.Text)) { }

        /// <summary>From the bytes of a model file, with keys such as "time=100ms".</summary>
        public Bot(byte[] model, string keys = "", Game game = null)
            : this(Native.kalaha_bot_from_bytes(model, (UIntPtr)model.Length, keys, game?.Text)) { }

        Bot(Native.BotHandle made)
        {
            if (made.IsInvalid) throw new KalahaException();
            handle = made;
            Game = new Game(Marshal.PtrToStringUTF8(Native.kalaha_bot_game(handle)));
        }

        public Game Game { get; }

        public void Seed(ulong seed) => Native.Check(Native.kalaha_bot_seed(handle, seed));

        public int Move(int[] position) => Native.Check(Native.kalaha_bot_move(handle, position, position.Length));

        /// <summary>The final margin that it expects after each pit; NaN where it has no view.</summary>
        public double[] Values(int[] position)
        {
            var values = new double[Math.Max(position.Length / 2 - 1, 0)];
            Native.Check(Native.kalaha_bot_values(handle, position, position.Length, values, values.Length));
            return values;
        }

        public void Dispose() => handle.Dispose();
    }

    static class Native
    {
        const string Library = "kalaha";
        const UnmanagedType Utf8 = UnmanagedType.LPUTF8Str;
        public const int MaxPlaces = 16;

        public static int Check(int result) => result >= 0 ? result : throw new KalahaException();

        public sealed class BotHandle : SafeHandle
        {
            public BotHandle() : base(IntPtr.Zero, true) { }

            public override bool IsInvalid => handle == IntPtr.Zero;

            protected override bool ReleaseHandle()
            {
                kalaha_bot_free(handle);
                return true;
            }
        }

        // The library owns the text that it returns, so that comes as a pointer and is copied.
        [DllImport(Library)] public static extern IntPtr kalaha_last_error();
        [DllImport(Library)] public static extern IntPtr kalaha_bot_game(BotHandle bot);

        [DllImport(Library)] public static extern int kalaha_start_position(string game, [Out] int[] position, int capacity);
        [DllImport(Library)] public static extern int kalaha_legal_moves(string game, int[] position, int length);
        [DllImport(Library)] public static extern int kalaha_play(string game, int[] position, int length, int pit, [In, Out] int[] after);
        [DllImport(Library)] public static extern int kalaha_move_path(string game, int[] position, int length, int pit, [Out] Step[] steps, int capacity);

        [DllImport(Library)] public static extern BotHandle kalaha_bot_new([MarshalAs(Utf8)] string agent, string game);
        [DllImport(Library)] public static extern BotHandle kalaha_bot_from_bytes(byte[] model, UIntPtr size, string keys, string game);
        [DllImport(Library)] static extern void kalaha_bot_free(IntPtr bot);
        [DllImport(Library)] public static extern int kalaha_bot_seed(BotHandle bot, ulong seed);
        [DllImport(Library)] public static extern int kalaha_bot_move(BotHandle bot, int[] position, int length);
        [DllImport(Library)] public static extern int kalaha_bot_values(BotHandle bot, int[] position, int length, [Out] double[] values, int capacity);
    }
}
