package dev.asobi.spring.test.internal.lua;

import org.jspecify.annotations.Nullable;

/** An error in a script, or in its source. */
@SuppressWarnings("serial")
public final class LuaError extends RuntimeException {

    private final Kind kind;

    private transient @Nullable Position position;

    public LuaError(String message) {
        this(Kind.ORDINARY, message);
    }

    public LuaError(Kind kind, String message) {
        super(message, null, false, false);
        this.kind = kind;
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
        OUT_OF_STEPS
    }

    /** A line of a file. */
    public record Position(String file, int line) {

        @Override
        public String toString() {
            return this.file + ":" + this.line;
        }
    }
}
