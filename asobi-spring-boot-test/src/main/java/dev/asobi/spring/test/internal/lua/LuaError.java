package dev.asobi.spring.test.internal.lua;

import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An error in a script, or in its source. */
@SuppressWarnings("serial")
public final class LuaError extends RuntimeException {

    private final Kind kind;

    private transient @Nullable Position position;

    private @Nullable String caught;

    public LuaError(String message) {
        this(Kind.ORDINARY, message);
    }

    public LuaError(Kind kind, String message) {
        super(message, null, false, false);
        this.kind = kind;
    }

    /** An error that {@code pcall} cannot catch, since on Asobi it is Erlang's and not Lua's. */
    public static LuaError fatal(String message) {
        return new LuaError(Kind.FATAL, message);
    }

    /** The end of a message about something that works in standard Lua. */
    static String differs(String difference, String advice) {
        return ". Asobi's Lua differs: " + difference + ", so " + advice;
    }

    /** A value, or an array of them, as Luerl shows it in a message. */
    static String show(Object value) {
        if (value instanceof Object[] values) {
            return Stream.of(values).map(LuaError::show).collect(Collectors.joining(","));
        }
        if (value instanceof Number number) {
            return Numbers.toString(number);
        }
        if (value instanceof String bytes) {
            return "'" + (Lua.isText(bytes) ? bytes : Lua.bytesOf(bytes)) + "'";
        }
        return (value instanceof LuaFunction function)
                ? function.name
                : (value instanceof Boolean) ? value.toString() : Lua.typeOf(value);
    }

    /** Sets the text that {@code pcall} returns, which is Luerl's own, since a script can read it. */
    LuaError caughtAs(String text) {
        this.caught = text;
        return this;
    }

    LuaError caughtAs(String template, Object value) {
        return caughtAs(template.formatted(show(value)));
    }

    LuaError caughtAs(String template, Object first, Object second) {
        return caughtAs(template.formatted(show(first), show(second)));
    }

    LuaError caughtAsBadArgument(String function, Object[] args) {
        return caughtAs("bad argument %s to %s", args, function);
    }

    String caughtText() {
        return (this.caught != null) ? this.caught : Lua.bytesOf(getMessage());
    }

    LuaError withHint(String hint) {
        return new LuaError(this.kind, getMessage() + hint)
                .caughtAs(caughtText())
                .at(this.position);
    }

    public Kind kind() {
        return this.kind;
    }

    /** Where it was raised, if that was in a script. */
    public @Nullable Position position() {
        return this.position;
    }

    /** Gives it a position, unless it has one. */
    LuaError at(@Nullable Position position) {
        if (this.position == null) {
            this.position = position;
        }
        return this;
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }

    /** Only an ordinary error can be caught by {@code pcall}. */
    public enum Kind {
        ORDINARY,
        UNSUPPORTED,
        FATAL,
        OUT_OF_WORK
    }

    /** A line of a file. */
    public record Position(String file, int line) {

        @Override
        public String toString() {
            return this.file + ":" + this.line;
        }
    }
}
