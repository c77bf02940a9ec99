package dev.asobi.spring.test.internal.lua;

import dev.asobi.spring.test.internal.lua.Library.Args;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The table {@code utf8}. */
final class Utf8Library {

    /** Luerl gives the position of each character's last byte, where Lua gives that of its first. */
    private static final LuaFunction NEXT_CODE = Library.wrap("utf8.codes", (args) -> {
        String text = args.string(0);
        long at = args.integer(1, 0);
        if (at >= text.length()) {
            return Lua.NIL;
        }
        int code = decode(text, (int) at);
        if (code < 0) {
            throw LuaError.fatal("utf8.codes was given text that is not UTF-8");
        }
        return new Object[] {at + encode(code).length(), (long) code};
    });

    static final Library LIBRARY = new Library("utf8.")
            .constant("charpattern", "[\0-\177\302-\364][\200-\277]*")
            .function(
                    "char",
                    (args) -> IntStream.range(0, args.count()).mapToLong(args::integer).boxed().toList().stream()
                            .map(Utf8Library::encode)
                            .collect(Collectors.joining()))
            .function("codes", (args) -> new Object[] {NEXT_CODE, args.string(0), 0L})
            .function("len", (args) -> {
                List<Long> codes = new ArrayList<>();
                long invalid = read(args, codes);
                return (invalid > 0) ? new Object[] {Lua.NIL, invalid} : (Object) (long) codes.size();
            })
            .function("codepoint", (args) -> {
                List<Long> codes = new ArrayList<>();
                if (read(args, codes) > 0) {
                    throw args.bad(0, "UTF-8");
                }
                return codes.toArray();
            })
            .function("offset", (args) -> {
                read(args, new ArrayList<>());
                throw new LuaError("utf8.offset fails"
                                + LuaError.differs("it has no utf8.offset", "count with utf8.codes"))
                        .caughtAs("{'NYI',offset}!");
            });

    private Utf8Library() {}

    static String encode(long code) {
        if (code < 0 || code > Character.MAX_CODE_POINT || (code >= 0xD800 && code <= 0xDFFF)) {
            throw LuaError.fatal(code + " is not the code of a Unicode character");
        }
        return Lua.bytesOf(Character.toString((int) code));
    }

    /** Adds the characters in the range that the arguments give. Returns the position of an invalid byte, or 0. */
    private static long read(Args args, List<Long> codes) {
        String text = args.string(0);
        if (text.isEmpty()) {
            throw args.error("fails" + LuaError.differs("utf8 refuses an empty string", "test for one first"));
        }
        int at = position(args, 1, 1) - 1;
        int last = position(args, 2, -1);
        args.vm().budget.spend((long) Budget.ITEM * Math.max(0, last - at));
        while (at < last) {
            int code = decode(text, at);
            if (code < 0) {
                return at + 1L;
            }
            codes.add((long) code);
            at += encode(code).length();
        }
        return 0;
    }

    private static int position(Args args, int index, int otherwise) {
        int length = args.string(0).length();
        long given = args.integer(index, otherwise);
        long position = (given < 0) ? length + given + 1 : given;
        if (position < 1 || position > length) {
            throw args.bad(index, "a position in the string");
        }
        return (int) position;
    }

    /** Returns -1 if no character starts here. */
    private static int decode(String text, int at) {
        int code =
                Lua.textOf(text.substring(at, Math.min(at + 4, text.length()))).codePointAt(0);
        return text.startsWith(encode(code), at) ? code : -1;
    }
}
