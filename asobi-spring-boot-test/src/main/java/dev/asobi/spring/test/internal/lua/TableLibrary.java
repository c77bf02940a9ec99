package dev.asobi.spring.test.internal.lua;

import dev.asobi.spring.test.internal.lua.Library.Args;
import java.util.Arrays;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** The table {@code table}. */
final class TableLibrary {

    static final Library LIBRARY = new Library("table.")
            .function("insert", TableLibrary::insert)
            .function("remove", TableLibrary::remove)
            .function("concat", TableLibrary::concat)
            .function("sort", TableLibrary::sort)
            .function("unpack", TableLibrary::unpack)
            .function(
                    "pack",
                    (args) -> fill(new LuaTable(args.vm()), 1, args.values()).set("n", (long) args.values().length));

    private TableLibrary() {}

    static LuaTable fill(LuaTable table, long start, Object[] values) {
        for (int i = 0; i < values.length; i++) {
            table.set(start + i, values[i]);
        }
        return table;
    }

    static Object[] unpack(Args args) {
        return slice(args, args.integer(1, 1), args.integer(2, args.table(0).length()));
    }

    private static Object insert(Args args) {
        long end = args.table(0).length() + 1L;
        int count = args.values().length;
        if (count != 2 && count != 3) {
            throw new LuaError("table.insert takes two or three arguments, but has " + count);
        }
        long index = (count == 3) ? position(args, end) : end;
        fill(args.table(0), index, Operators.prepend(args.get(count - 1), slice(args, index, end - 1)));
        return Lua.NONE;
    }

    private static Object remove(Args args) {
        long length = args.table(0).length();
        long index = (args.integer(1, length) == length) ? length : position(args, length + 1);
        Object removed = args.table(0).get(index);
        fill(args.table(0), index, slice(args, index + 1, length + 1));
        return removed;
    }

    private static Object concat(Args args) {
        StringJoiner joined = new StringJoiner(args.has(1) ? args.string(1) : "");
        for (Object item :
                slice(args, args.integer(2, 1), args.integer(3, args.table(0).length()))) {
            String text = Lua.stringOf(item);
            if (text == null) {
                throw new LuaError("table.concat cannot join a " + Lua.typeOf(item) + " value");
            }
            joined.add(text);
        }
        Operators.allocate(args.vm(), joined.length());
        return joined.toString();
    }

    /** As in Luerl's merge sort, ties keep their order under {@code <=}, and are reversed under {@code <}. */
    private static Object sort(Args args) {
        Object[] items = slice(args, 1, args.table(0).length());
        Integer[] order = IntStream.range(0, items.length).boxed().toArray(Integer[]::new);
        Arrays.sort(order, (a, b) -> {
            int early = Math.min(a, b);
            int late = Math.max(a, b);
            boolean inOrder = args.has(1)
                    ? Lua.isTrue(Operators.first(args.vm(), args.get(1), items[early], items[late]))
                    : Operators.less(args.vm(), items[early], items[late], !(items[early] instanceof LuaTable));
            return inOrder ? a - b : b - a;
        });
        fill(args.table(0), 1, Arrays.stream(order).map((index) -> items[index]).toArray());
        return Lua.NONE;
    }

    private static long position(Args args, long last) {
        long index = args.integer(1);
        if (index < 1 || index > last) {
            throw args.bad(1, "from 1 to " + last);
        }
        return index;
    }

    private static Object[] slice(Args args, long first, long last) {
        args.vm().spend((long) Math.max(0, (double) last - first));
        return LongStream.rangeClosed(first, last).mapToObj(args.table(0)::get).toArray();
    }
}
