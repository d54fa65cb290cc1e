// Two bots play a game through Kalaha.cs: Play.exe [MODEL_FILE].
using System;
using System.IO;
using System.Linq;
using Kalaha;

static class Program
{
    static int Main(string[] arguments)
    {
        try
        {
            // A game engine hands out its assets as bytes.
            using (var first = arguments.Length > 0 ? new Bot(File.ReadAllBytes(arguments[0])) : new Bot("pretrained"))
            using (var second = new Bot("minimax:6", first.Game))
            {
                Play(first.Game, new[] { first, second });
            }
            return 0;
        }
        catch (Exception error) when (error is KalahaException || error is IOException)
        {
            Console.Error.WriteLine($"Play: {error.Message}");
            return 1;
        }
    }

    static void Play(Game game, Bot[] bots)
    {
        int[] position = game.Start();
        Console.WriteLine("The first moves are worth " + string.Join(" ", bots[0].Values(position).Select(v => v.ToString("F1"))));

        int player = 0;
        for (Next next = Next.Again; next != Next.Over;)
        {
            if (next == Next.Turn) player = 1 - player;  // A position is always seen by the player to move.
            int pit = bots[player].Move(position);
            var sown = game.Path(position, pit).Where(step => step.Kind == StepKind.Sow).Select(step => step.To);
            Console.WriteLine($"Player {player + 1} sows pit {pit} into places {string.Join(" ", sown)}");
            next = game.Play(position, pit);
        }
        int[] stores = { position[position.Length / 2 - 1], position[position.Length - 1] };
        Console.WriteLine($"Result: {stores[player]} to {stores[1 - player]}");
    }
}
