package dev.asobi.spring.test.internal.lua;

import dev.asobi.spring.test.internal.lua.Library.Args;
import java.util.Objects;

/** The global functions that Asobi's sandbox leaves in. */
final class BaseLibrary {

    private static final LuaFunction NEXT =
            Library.wrap("next", (args) -> args.table(0).next(args.get(1)));

    private static final LuaFunction NEXT_INDEX = Library.wrap("ipairs", (args) -> {
        long index = args.integer(1) + 1;
        Object value = args.table(0).get(index);
        return (value != Lua.NIL) ? new Object[] {index, value} : Lua.NIL;
    });

    static final Library LIBRARY = new Library("")
            .constant("_VERSION", "Lua 5.3")
            .constant("next", NEXT)
            .function("pairs", (args) -> iterate(args, "__pairs", NEXT, Lua.NIL))
            .function("ipairs", (args) -> iterate(args, "__ipairs", NEXT_INDEX, 0L))
            .function("type", (args) -> Lua.typeOf(args.get(0)))
            .function("tostring", (args) -> Operators.toString(args.vm(), args.get(0)))
            .function("tonumber", BaseLibrary::toNumber)
            .function("select", BaseLibrary::select)
            .function("unpack", TableLibrary::unpack)
            .function("rawequal", (args) -> args.get(0).equals(args.get(1)))
            .function("rawget", (args) -> args.table(0).get(args.get(1)))
            .function("rawset", (args) -> args.table(0).set(args.get(1), args.get(2)))
            .function(
                    "rawlen",
                    (args) -> (args.get(0) instanceof String text)
                            ? (Object) (double) text.length()
                            : (Object) (long) args.table(0).length())
            .function("getmetatable", BaseLibrary::getMetatable)
            .function("setmetatable", BaseLibrary::setMetatable)
            .function("pcall", BaseLibrary::protectedCall)
            .function("require", BaseLibrary::require)
            .function("error", (args) -> {
                throw new LuaError(textOf(args, 0));
            })
            .function("assert", (args) -> {
                if (!Lua.isTrue(args.get(0))) {
                    throw new LuaError((args.has(1) ? textOf(args, 1) : "assertion failed") + "!");
                }
                return args.values();
            });

    private BaseLibrary() {}

    private static Object iterate(Args args, String event, LuaFunction next, Object start) {
        Object handler = Operators.metamethod(args.vm(), args.table(0), event);
        return (handler != Lua.NIL)
                ? Operators.call(args.vm(), handler, args.get(0))
                : new Object[] {next, args.get(0), start};
    }

    private static Object toNumber(Args args) {
        if (!args.has(1)) {
            return Objects.requireNonNullElse(Lua.numberOf(args.get(0)), Lua.NIL);
        }
        try {
            return (double) Long.parseLong(args.string(0).strip(), (int) args.integer(1));
        } catch (NumberFormatException ex) {
            return Lua.NIL;
        }
    }

    private static Object select(Args args) {
        int count = args.values().length;
        if ("#".equals(args.get(0))) {
            return count - 1.0;
        }
        long index = args.integer(0);
        if (index == 0) {
            throw args.bad(0, "other than 0");
        }
        return args.from((int) ((index > 0) ? Math.min(index, count) : Math.max(1, count + index)));
    }

    private static Object getMetatable(Args args) {
        Object guard = Operators.metamethod(args.vm(), args.get(0), "__metatable");
        return (guard != Lua.NIL)
                ? guard
                : Objects.requireNonNullElse(Operators.metatable(args.vm(), args.get(0)), Lua.NIL);
    }

    private static Object setMetatable(Args args) {
        if (Operators.metamethod(args.vm(), args.table(0), "__metatable") != Lua.NIL) {
            throw new LuaError("the table's metatable is protected");
        }
        args.table(0).setMetatable(args.has(1) ? args.table(1) : null);
        return args.get(0);
    }

    private static Object protectedCall(Args args) {
        try {
            return Operators.prepend(true, Operators.call(args.vm(), args.get(0), args.from(1)));
        } catch (LuaError error) {
            if (error.kind() != LuaError.Kind.ORDINARY) {
                throw error;
            }
            return new Object[] {false, Lua.bytesOf(error.getMessage())};
        }
    }

    private static Object require(Args args) {
        LuaVm vm = args.vm();
        String name = args.string(0);
        if (vm.modules.get(name) == Lua.NIL) {
            Object[] results = Operators.call(vm, vm.environment.modules().apply(Lua.textOf(name)));
            vm.modules.set(name, (results.length > 0) ? results[0] : true);
        }
        return vm.modules.get(name);
    }

    /** Whatever is raised becomes text, and gains no position. */
    private static String textOf(Args args, int index) {
        return Lua.textOf(Operators.toString(args.vm(), args.get(index)));
    }
}
