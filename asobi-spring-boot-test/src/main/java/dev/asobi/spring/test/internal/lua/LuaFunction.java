package dev.asobi.spring.test.internal.lua;

/** A function, written in Lua or in Java. */
public final class LuaFunction {

    /** Orders it among a table's keys, the same in every run. */
    final long serial;

    final Body body;

    LuaFunction(long serial, Body body) {
        this.serial = serial;
        this.body = body;
    }

    public static LuaFunction of(String name, Body body) {
        return new LuaFunction(Long.MIN_VALUE + Integer.toUnsignedLong(name.hashCode()), body);
    }

    /** Takes any number of values, and returns any number. */
    @FunctionalInterface
    public interface Body {

        Object[] call(LuaVm vm, Object[] args);
    }
}
