package dev.asobi.spring.test.internal.lua;

import dev.asobi.spring.test.internal.lua.Library.Args;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.LongStream;

/** The table {@code table}. As in Luerl, it ignores metatables, and shifts items only as far as the next gap. */
final class TableLibrary {

    static final Library LIBRARY = new Library("table.")
            .function("insert", TableLibrary::insert)
            .function("remove", TableLibrary::remove)
            .function("concat", TableLibrary::concat)
            .function("sort", TableLibrary::sort)
            .function("unpack", TableLibrary::unpack)
            .function(
                    "pack",
                    (args) -> new LuaTable(args.vm())
                            .initialiseFrom(1, args.values())
                            .set("n", (long) args.count()));

    private TableLibrary() {}

    static Object[] unpack(Args args) {
        if (args.count() > 0 && !(args.get(0) instanceof LuaTable)) {
            throw LuaError.fatal(args.bad(0, "a table").getMessage());
        }
        LuaTable table = args.table(0);
        return slice(args, args.has(1) ? args.integer(1) : 1, args.has(2) ? args.integer(2) : table.length());
    }

    private static Object insert(Args args) {
        LuaTable table = args.table(0);
        if (args.count() != 2 && args.count() != 3) {
            throw args.error("takes two or three arguments, but has " + args.count());
        }
        long end = table.length() + 1;
        long index = (args.count() == 3) ? args.integerWithin(1, 1, end) : end;
        Object carried = args.get(args.count() - 1);
        do {
            Object next = table.get(index);
            table.setSlot(index++, carried);
            carried = next;
        } while (carried != Lua.NIL);
        return Lua.NONE;
    }

    private static Object remove(Args args) {
        LuaTable table = args.table(0);
        long length = table.length();
        long index = (args.count() > 1) ? args.integerWithin(1, Math.min(length, 1), length + 1) : length;
        Object removed = table.get(index);
        if (length == 0) {
            table.set(index, Lua.NIL);
            return removed;
        }
        Object next;
        do {
            next = table.get(index + 1);
            table.setSlot(index++, next);
        } while (next != Lua.NIL && args.count() > 1);
        return removed;
    }

    private static Object concat(Args args) {
        LuaTable table = args.table(0);
        // Luerl's message leaves the table out.
        Args rest = new Args(args.vm(), args.function(), args.from(1), 1);
        StringJoiner joined = new StringJoiner(rest.has(0) ? rest.string(0) : "");
        long first = rest.has(1) ? rest.integer(1) : 1;
        long last = rest.has(2) ? rest.integer(2) : table.length();
        for (long index = first; index <= last; index++) {
            Object item = table.get(index);
            String text = Lua.stringOf(item);
            if (text == null) {
                throw new LuaError("table.concat cannot join a " + Lua.typeOf(item) + " value")
                        .caughtAs("invalid value in 'concat': %s", item);
            }
            Budget.checkLength(joined.add(text).length());
        }
        args.vm().budget.allocateBytes(joined.length());
        return joined.toString();
    }

    /** Luerl sorts every slot that was ever used, so the nil that a removal leaves at the end is sorted too. */
    private static Object sort(Args args) {
        LuaTable table = args.table(0);
        List<Object> items = Arrays.asList(slice(args, 1, table.slots()));
        List<Object> sorted;
        try {
            sorted = MergeSort.sort(items, (a, b) -> isInOrder(args, a, b));
        } catch (LuaError error) {
            throw items.contains(Lua.NIL)
                    ? error.withHint(LuaError.differs(
                            "table.sort also sorts the nils that gaps and removed items leave",
                            "copy the items to a new table and sort that"))
                    : error;
        }
        for (int i = 0; i < sorted.size(); i++) {
            table.set(i + 1L, sorted.get(i));
        }
        return Lua.NONE;
    }

    private static boolean isInOrder(Args args, Object a, Object b) {
        LuaVm vm = args.vm();
        vm.budget.spend(Budget.ITEM);
        if (args.count() > 1) {
            if (!args.has(1)) {
                throw args.bad(1, "a function").caughtAs("undefined function nil");
            }
            return Lua.isTrue(Operators.first(vm, args.get(1), a, b));
        }
        if ((a instanceof Number && b instanceof Number) || (a instanceof String && b instanceof String)) {
            return Lua.isTrue(Operators.less(vm, "<=", a, b, true));
        }
        Object handler = Operators.eitherMetamethod(vm, "__lt", a, b);
        if (handler == Lua.NIL) {
            throw new LuaError("table.sort cannot compare a " + Lua.typeOf(a) + " and a " + Lua.typeOf(b) + " value")
                    .caughtAs("illegal comparison in 'sort'");
        }
        return Lua.isTrue(Operators.first(vm, handler, a, b));
    }

    private static Object[] slice(Args args, long first, long last) {
        long words = (long) Math.min(Integer.MAX_VALUE, Math.max(0, (double) last - first)) * Budget.ITEM_WORDS;
        args.vm().budget.reserve(words);
        return LongStream.rangeClosed(first, last).mapToObj(args.table(0)::get).toArray();
    }
}
