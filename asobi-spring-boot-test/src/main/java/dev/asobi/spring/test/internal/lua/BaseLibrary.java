package dev.asobi.spring.test.internal.lua;

import dev.asobi.spring.test.internal.lua.Library.Args;
import java.math.BigInteger;
import java.util.Map;
import java.util.Objects;

/** The global functions that Asobi's sandbox leaves in, and the table {@code debug}. */
final class BaseLibrary {

    /** What to write for each part of standard Lua that is missing. */
    private static final Map<String, String> SUBSTITUTES = Map.of(
            "print", "call game.log('info', text)",
            "xpcall", "call pcall",
            "coroutine", "keep the progress in the state",
            "table.move", "copy the items in a loop",
            "math.ult", "compare with <",
            "debug.traceback", "pass the message on as it is",
            "load", "put the code in a file and require it",
            "io", "put the data in a Lua file and require it",
            "collectgarbage", "remove the call");

    private static final LuaFunction NEXT =
            Library.wrap("next", (args) -> args.table(0).next(args.get(1)));

    private static final LuaFunction NEXT_INDEX = Library.wrap("ipairs", (args) -> {
        long index = args.integer(1, 0) + 1;
        Object value = args.table(0).get(index);
        return (value != Lua.NIL) ? new Object[] {index, value} : Lua.NIL;
    });

    static final Library LIBRARY = new Library("")
            .constant("_VERSION", "Lua 5.3")
            .constant("next", NEXT)
            .function("pairs", (args) -> iterate(args, "__pairs", NEXT, Lua.NIL))
            .function("ipairs", (args) -> iterate(args, "__ipairs", NEXT_INDEX, 0L))
            .function("type", (args) -> Lua.typeOf(args.value(0)))
            .function("tostring", (args) -> Operators.toString(args.vm(), args.value(0)))
            .function("tonumber", BaseLibrary::toNumber)
            .function("select", BaseLibrary::select)
            .function("unpack", TableLibrary::unpack)
            .function("rawequal", (args) -> args.get(0).equals(args.value(1)))
            .function("rawget", (args) -> args.table(0).get(args.value(1)))
            .function("rawset", BaseLibrary::rawSet)
            .function(
                    "rawlen",
                    (args) -> (args.get(0) instanceof String text)
                            ? (Object) (double) text.length()
                            : (Object) args.table(0).length())
            .function("getmetatable", BaseLibrary::getMetatable)
            .function("setmetatable", BaseLibrary::setMetatable)
            .function("pcall", BaseLibrary::protectedCall)
            .function("require", BaseLibrary::require)
            .function("error", (args) -> {
                // Whatever is raised becomes text, and gains no position.
                String text = Operators.toString(args.vm(), args.get(0));
                throw new LuaError(Lua.textOf(text)).caughtAs(text);
            })
            .function("assert", (args) -> {
                if (Lua.isTrue(args.get(0))) {
                    return args.values();
                }
                Object message = (args.count() > 1) ? args.get(1) : "assertion failed";
                String text =
                        ((message instanceof String) ? message : "error object is a " + Lua.typeOf(message)) + "!";
                throw new LuaError(Lua.textOf(text)).caughtAs(text);
            });

    static final Library DEBUG = new Library("debug.")
            .function(
                    "getmetatable",
                    (args) -> Objects.requireNonNullElse(Operators.metatable(args.vm(), args.value(0)), Lua.NIL))
            .function("setmetatable", BaseLibrary::setAnyMetatable)
            .function("getuservalue", (args) -> {
                args.value(0);
                return Lua.NIL;
            })
            .function("setuservalue", (args) -> {
                args.value(1);
                return args.get(0);
            });

    private BaseLibrary() {}

    /** Returns the end of the message for a use of this name while it is nil, which is empty for most. */
    static String hintForMissing(String name) {
        return SUBSTITUTES.containsKey(name) ? LuaError.differs("it has no " + name, SUBSTITUTES.get(name)) : "";
    }

    private static Object iterate(Args args, String event, LuaFunction next, Object start) {
        Object handler = Operators.metamethod(args.vm(), args.value(0), event);
        return (handler != Lua.NIL)
                ? Operators.call(args.vm(), handler, args.get(0))
                : new Object[] {next, args.get(0), start};
    }

    private static Object toNumber(Args args) {
        if (args.count() < 2) {
            return Objects.requireNonNullElse(Numbers.of(args.value(0)), Lua.NIL);
        }
        String digits = Lua.stringOf(args.get(0));
        if (digits == null || Numbers.integerOf(args.get(1)) == null) {
            throw LuaError.fatal(
                    ((digits == null) ? args.bad(0, "a string") : args.bad(1, "a whole number")).getMessage());
        }
        try {
            return new BigInteger(digits.replaceAll("^[\\s\\xa0]+|[\\s\\xa0]+$", ""), (int)
                            Math.max(0, Math.min(37, args.integer(1))))
                    .doubleValue();
        } catch (NumberFormatException ex) {
            return Lua.NIL;
        }
    }

    private static Object rawSet(Args args) {
        Object value = args.value(2);
        if (!args.has(1)) {
            throw new LuaError("a table's key is nil").caughtAs("invalid index in %s: nil", args.get(0));
        }
        args.table(0).setSlot(args.get(1), value);
        return args.get(0);
    }

    private static Object select(Args args) {
        int count = args.count();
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
        Object guard = Operators.metamethod(args.vm(), args.value(0), "__metatable");
        return (guard != Lua.NIL)
                ? guard
                : Objects.requireNonNullElse(Operators.metatable(args.vm(), args.get(0)), Lua.NIL);
    }

    private static Object setMetatable(Args args) {
        if (args.value(1) != Lua.NIL) {
            args.table(1);
        }
        if (Operators.metamethod(args.vm(), args.table(0), "__metatable") != Lua.NIL) {
            throw new LuaError("the table's metatable is protected").caughtAs("bad argument table to 'setmetatable'");
        }
        return setAnyMetatable(args);
    }

    private static Object setAnyMetatable(Args args) {
        LuaTable metatable = (args.value(1) instanceof LuaTable table) ? table : null;
        if (args.get(0) instanceof LuaTable table) {
            table.setMetatable(metatable);
        } else if (!(args.get(0) instanceof LuaFunction)) {
            args.vm().typeMetatables.set(Lua.typeOf(args.get(0)), args.get(1));
        }
        return args.get(0);
    }

    private static Object protectedCall(Args args) {
        if (args.count() == 0) {
            throw LuaError.fatal("pcall has no function to call");
        }
        try {
            return Operators.prepend(true, Operators.call(args.vm(), args.get(0), args.from(1)));
        } catch (LuaError error) {
            if (error.kind() != LuaError.Kind.ORDINARY) {
                throw error;
            }
            return new Object[] {false, error.caughtText()};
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
}
