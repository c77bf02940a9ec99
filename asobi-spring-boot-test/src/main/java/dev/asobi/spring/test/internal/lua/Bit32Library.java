package dev.asobi.spring.test.internal.lua;

import dev.asobi.spring.test.internal.lua.Library.Args;
import java.util.function.LongBinaryOperator;

/** The table {@code bit32}. In Luerl its results are floats, and shifts and {@code bnot} are not cut to 32 bits. */
final class Bit32Library {

    private static final long WORD = 0xFFFF_FFFFL;

    static final Library LIBRARY = new Library("bit32.")
            .function("band", (args) -> fold(args, WORD, (a, b) -> a & b))
            .function("bor", (args) -> fold(args, 0, (a, b) -> a | b))
            .function("bxor", (args) -> fold(args, 0, (a, b) -> a ^ b))
            .function("btest", (args) -> fold(args, WORD, (a, b) -> a & b).doubleValue() != 0)
            .function("bnot", (args) -> (double) ~word(args, 0))
            .function("lshift", (args) -> shift(args, args.integer(1)))
            .function("rshift", (args) -> shift(args, -args.integer(1)))
            .function("arshift", (args) -> shift(args, -args.integer(1)))
            .function("lrotate", (args) -> rotate(args, args.integer(1)))
            .function("rrotate", (args) -> rotate(args, -args.integer(1)))
            .function("extract", (args) -> (double) ((word(args, 0) & mask(args, 1)) >> args.integer(1)))
            .function("replace", (args) -> {
                long word = word(args, 0);
                long mask = mask(args, 2);
                return (double) ((word & ~mask) | ((word(args, 1) << args.integer(2)) & mask));
            });

    private Bit32Library() {}

    /** Luerl requires even the arguments that it does not use to be whole numbers. */
    private static long word(Args args, int index) {
        for (int i = 0; i < args.count(); i++) {
            args.wholeNumber(i);
        }
        return args.wholeNumber(index).longValue() & WORD;
    }

    private static Number fold(Args args, long start, LongBinaryOperator operator) {
        long result = start;
        for (int i = 0; i < args.count(); i++) {
            result = operator.applyAsLong(result, args.wholeNumber(i).longValue() & WORD);
        }
        return (args.count() == 0) ? (Number) result : (Number) (double) result;
    }

    private static double shift(Args args, long count) {
        return Numbers.finite(Numbers.shiftLeft(word(args, 0), count).doubleValue());
    }

    private static double rotate(Args args, long count) {
        return Integer.rotateLeft((int) word(args, 0), (int) count) & WORD;
    }

    /** The bits that a position and an optional width name. */
    private static long mask(Args args, int index) {
        long position = args.integerWithin(index, 0, Long.MAX_VALUE);
        long width = (args.count() > index + 1) ? args.integerWithin(index + 1, 1, Long.MAX_VALUE) : 1;
        if (width > 32 - position) {
            throw args.error("reaches beyond 32 bits").caughtAsBadArgument("extract", args.values());
        }
        return ((1L << width) - 1) << position;
    }
}
