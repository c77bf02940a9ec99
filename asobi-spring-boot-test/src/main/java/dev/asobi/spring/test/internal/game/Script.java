package dev.asobi.spring.test.internal.game;

import dev.asobi.spring.test.ScriptError;
import dev.asobi.spring.test.internal.lua.Lua;
import dev.asobi.spring.test.internal.lua.LuaError;
import dev.asobi.spring.test.internal.lua.LuaJson;
import dev.asobi.spring.test.internal.lua.LuaTable;
import dev.asobi.spring.test.internal.lua.LuaVm;
import dev.asobi.spring.test.internal.net.ErrorCode;
import dev.asobi.spring.test.internal.net.Json;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A running script, and the state that each callback passes to the next. A callback that fails is reported and its writes are undone.
 * Arguments are Lua's values, or JSON to be converted.
 */
public final class Script {

    /** The {@code config} of the callbacks that describe a game. The real server passes one that cannot be read. */
    public static final Object UNREADABLE_CONFIG = new Lua.Opaque("unknown");

    final LuaVm vm;

    public Object state = Lua.NIL;

    private final GameHost host;

    private final ScriptFile file;

    private final @Nullable GameApi api;

    private Object body;

    private final Set<ScriptError> reported = new HashSet<>();

    /** For whom the last callback ran, and what that player sent. */
    private @Nullable Cause cause;

    /**
     * Starts a script in a sandbox of its own.
     *
     * @param api its {@code game} table, which a bot's script lacks
     * @throws ScriptCrash if the file itself fails
     */
    public Script(GameHost host, ScriptFile file, @Nullable GameApi api) {
        this(host, file, api, false);
    }

    private Script(GameHost host, ScriptFile file, @Nullable GameApi api, boolean readOnly) {
        this.host = host;
        this.file = file;
        this.api = api;
        this.vm = file.newSandbox(host.random, host.timers::epochMillis, host.timers::now);
        if (api != null) {
            api.install(this.vm, host.supplied, readOnly);
        }
        this.body = file.body();
        if (invoke(Callback.LOAD, this.body) == null) {
            throw new ScriptCrash();
        }
    }

    /**
     * Runs the script's file again if it has changed, over the same globals and state, and says whether it did. As on the real
     * server, its modules are read again then, and a change to a module alone does nothing.
     */
    public boolean reloadIfChanged() {
        if (this.file.body() == this.body) {
            return false;
        }
        this.body = this.file.body();
        this.file.forgetRunaways();
        this.vm.forgetModules();
        return invoke(Callback.LOAD, this.body) != null;
    }

    public boolean defines(Callback callback) {
        return this.vm.globals().get(callback.function) != Lua.NIL;
    }

    /** @throws ScriptCrash if it fails, or returns nothing */
    public void init() {
        if (!update(Callback.INIT, new LuaTable(this.vm))) {
            throw new ScriptCrash();
        }
    }

    /**
     * Calls a callback that returns the next state, and says whether it worked.
     *
     * @throws ScriptCrash if it returns nothing
     */
    public boolean update(Callback callback, Object... args) {
        Object[] results = defines(callback) ? call(callback, args) : null;
        if (results != null) {
            this.state = required(callback, results);
        }
        return results != null;
    }

    /**
     * Calls a callback for its answer alone: whatever it writes is undone. Nil gives null, and the answer is missing if
     * the callback is not defined or fails.
     *
     * @throws ScriptCrash if it returns nothing where it must return something
     */
    public JsonNode ask(Callback callback, Object... args) {
        if (!defines(callback)) {
            return MissingNode.getInstance();
        }
        Object[] results = call(callback, args);
        try {
            if (results == null || (results.length == 0 && callback.mayReturnNothing())) {
                return MissingNode.getInstance();
            }
            Object answer = required(callback, results);
            return (answer != Lua.NIL) ? toJson(callback, answer, LuaJson::refuse) : NullNode.getInstance();
        } finally {
            undo();
        }
    }

    /** Like {@link #ask}, of a new copy of the script, which has not seen {@code init} and cannot act on the game. */
    public JsonNode askFreshCopy(Callback callback, Object... args) {
        return defines(callback)
                ? new Script(this.host, this.file, this.api, true).ask(callback, args)
                : MissingNode.getInstance();
    }

    /**
     * Like {@link #ask}, for a callback that must return a table. A failure or a list gives an empty object.
     *
     * @throws ScriptCrash if it returns no table
     */
    public ObjectNode askForObject(Callback callback, Object... args) {
        return askForObject(callback, LuaJson::refuse, args);
    }

    private ObjectNode askForObject(Callback callback, Consumer<String> problems, Object... args) {
        Object[] results = call(callback, args);
        try {
            return (results != null) ? toObject(callback, required(callback, results), problems) : Json.object();
        } finally {
            undo();
        }
    }

    /**
     * Asks for one player's view. Returns {@code null} if JSON cannot carry it, which on the real server closes that
     * player's sockets and spares the match.
     */
    public @Nullable ObjectNode askForView(String playerId) {
        List<String> problems = new ArrayList<>();
        ObjectNode view = askForObject(Callback.GET_STATE, problems::add, playerId, this.state);
        if (!problems.isEmpty()) {
            report(Callback.GET_STATE, "the player's socket is closed, since " + problems.get(0));
        }
        return problems.isEmpty() ? view : null;
    }

    /** Asks a match to seat a player, and throws a {@code Refusal} if it fails or turns the player away. */
    public void admit(String playerId, JsonNode context) {
        Object[] results =
                ErrorCode.SCRIPT_FAILED.throwIfNull(call(Callback.JOIN, Lua.bytesOf(playerId), this.state, context));
        if (Lua.isTrue(Lua.at(results, 0))) {
            this.state = results[0];
            return;
        }
        if (results.length == 0) {
            report(
                    Callback.JOIN,
                    "it returned nothing, which refuses the player: return the state, or nil and a reason");
        }
        undo();
        throw (Lua.at(results, 1) instanceof String why && why.matches("[ -~]{1,64}"))
                ? ErrorCode.JOIN_REFUSED.refusal(Json.object("refused_reason", why))
                : ErrorCode.JOIN_REFUSED.refusal();
    }

    /** The result, once the state says {@code _finished = true}. */
    public @Nullable JsonNode result(Callback after) {
        if (!Boolean.TRUE.equals(field("_finished"))) {
            return null;
        }
        if (field("_result") instanceof LuaTable result) {
            return toObject(after, result, LuaJson::refuse);
        }
        report(after, "Asobi ignores _finished unless the state's _result is a table");
        return null;
    }

    public Object field(String name) {
        return (this.state instanceof LuaTable table) ? table.get(name) : Lua.NIL;
    }

    /** Takes back the last call, and the state that it returned. */
    public void revertTo(Object state) {
        undo();
        this.state = state;
    }

    public void report(Callback callback, String message) {
        report(callback, this.vm.position(), message);
    }

    /** Returns {@code null} if it fails. */
    Object @Nullable [] call(Callback callback, Object... args) {
        JsonNode sent = null;
        for (int i = 0; i < args.length; i++) {
            if (args[i] instanceof JsonNode json) {
                // A join without a context gives the script an empty one.
                sent = (callback == Callback.JOIN && json.isMissingNode()) ? Json.object() : json;
                args[i] = LuaJson.toLua(this.vm, sent);
            }
        }
        this.cause = (callback.takesPlayer() && args[0] instanceof String id)
                ? new Cause(callback, Lua.textOf(id), sent)
                : null;
        return invoke(callback, this.vm.globals().get(callback.function), args);
    }

    void undo() {
        this.vm.undo();
    }

    Object required(Callback callback, Object[] results) {
        if (results.length == 0) {
            throw crash(callback, "it returned nothing");
        }
        return results[0];
    }

    /** Keeps later reports from naming the player of the last call. */
    void forgetCause() {
        this.cause = null;
    }

    ObjectNode toObject(Callback callback, Object value, Consumer<String> problems) {
        if (!(value instanceof LuaTable)) {
            throw crash(callback, "it returned a " + Lua.typeOf(value) + " value in place of a table");
        }
        JsonNode json = toJson(callback, value, problems);
        if (json instanceof ObjectNode object) {
            return object;
        }
        if (!json.isEmpty()) {
            report(callback, "Asobi takes a table with numeric keys for an empty one here: use string keys");
        }
        return Json.object();
    }

    public ScriptCrash crash(Callback callback, String cause) {
        // The outcome goes before any advice, which is a sentence of its own.
        report(callback, cause.replaceFirst("(?=\\. Asobi's Lua)|$", ", which crashes the match, world or zone"));
        return new ScriptCrash();
    }

    private JsonNode toJson(Callback callback, Object value, Consumer<String> problems) {
        try {
            return LuaJson.toJson(value, problems);
        } catch (LuaError error) {
            throw crash(callback, error.getMessage());
        }
    }

    private Object @Nullable [] invoke(Callback callback, Object function, Object... args) {
        try {
            return this.vm.call(function, this.file.reductionsFor(callback), callback.heapWords(), args);
        } catch (LuaError error) {
            if (error.kind() == LuaError.Kind.OUT_OF_WORK) {
                this.file.ranAway(callback);
            }
            boolean unknownFunction = error.getMessage().matches("cannot (call|index) game\\..*");
            report(
                    callback,
                    error.position(),
                    error.getMessage()
                            + (unknownFunction ? ": if an extension adds it, supply it with gameFunction" : ""));
            return null;
        } finally {
            this.vm.takeWarnings().forEach((warning) -> report(callback, warning.position(), warning.getMessage()));
        }
    }

    /** A failure on every tick counts against one test only, since a shared server's world outlives it. */
    private void report(Callback callback, LuaError.@Nullable Position position, String message) {
        Cause known = (this.cause != null && this.cause.callback() == callback) ? this.cause : null;
        ScriptError failure = new ScriptError(
                (position != null) ? position.file() : this.file.path,
                (position != null) ? position.line() : 0,
                callback.function,
                message,
                (known != null) ? known.playerId() : null,
                (known != null) ? known.input() : null);
        boolean isNew =
                !callback.isPeriodic() || (this.reported.size() < ScriptFailures.LIMIT && this.reported.add(failure));
        this.host.failures.report(failure, isNew && !this.host.game.isBuiltIn());
    }

    private record Cause(
            Callback callback, String playerId, @Nullable JsonNode input) {}
}
